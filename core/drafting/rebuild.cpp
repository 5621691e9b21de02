#include "core/drafting/rebuild.h"

#include "core/base/text.h"
#include "core/operations/describe.h"
#include "core/shell/shell.h"

#include <algorithm>

namespace nodgate::drafting {
namespace {

/// The least statement of each kind, where that is more than its name.
constexpr auto leastStatements = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"insert", "INSERT INTO t DEFAULT VALUES"},
     {"update", "UPDATE t SET c = 1"},
     {"delete", "DELETE FROM t"},
     {"merge", "MERGE INTO t USING s ON true WHEN MATCHED THEN DO NOTHING"},
     {"create", "CREATE TABLE t ()"},
     {"alter", "ALTER TABLE t ADD c int"},
     {"comment", "COMMENT ON TABLE t IS NULL"},
     {"drop", "DROP TABLE t"},
     {"truncate", "TRUNCATE t"},
     {"grant", "GRANT ALL ON t TO r"},
     {"revoke", "REVOKE ALL ON t FROM r"},
     {"transaction", "PREPARE TRANSACTION 't'"},
     {"savepoint", "SAVEPOINT s"},
     {"set", "SET work_mem = 64"},
     {"show", "SHOW ALL"},
     {"discard", "DISCARD ALL"},
     {"prepare", "PREPARE p AS SELECT"},
     {"execute", "EXECUTE p"},
     {"deallocate", "DEALLOCATE p"},
     {"cursor", "CLOSE c"},
     {"declare", "DECLARE c CURSOR FOR SELECT"},
     {"fetch", "FETCH c"},
     {"close", "CLOSE c"},
     {"maintenance", "CHECKPOINT"},
     {"reindex", "REINDEX TABLE t"},
     {"refresh", "REFRESH MATERIALIZED VIEW v"},
     {"copy", "COPY t TO STDOUT"},
     {"call", "CALL p()"},
     {"explain", "EXPLAIN SELECT"},
     {"lock", "LOCK t"},
     {"listen", "LISTEN c"},
     {"notify", "NOTIFY c"},
     {"do", "DO ''"},
     {"system", "LOAD 'l'"}});

std::set<std::string> namesIn(const Json::Array& operations) {
    std::set<std::string> names;
    for (const Json& operation : operations) {
        names.insert(operation["name"].str());
    }
    return names;
}

Rebuilt rebuildSql(const Recorded& recorded) {
    const std::set<std::string> names = namesIn(recorded.operations);
    std::string least;
    for (const std::string& name : names) {
        const auto* const known =
            std::ranges::find_if(leastStatements, [&](auto& it) { return it.first == name; });
        least.append(known != leastStatements.end() ? known->second : name).append(";");
    }
    // The summary is the text itself, unless that was long or held a secret.
    for (const std::string& text : {recorded.summary, least}) {
        if (namesIn(operations::describeSql(text).items()) == names) {
            return {{SqlText{.text = text, .host = recorded.host}}};
        }
    }
    return {{SqlText{.text = least, .host = recorded.host}}, "its statements are not recorded in full"};
}

std::string pushCommands(const Json& refs) {
    const std::string ids = std::string(40, '1') + " " + std::string(40, '2') + " ";
    std::string body;
    for (const Json& ref : refs.items()) {
        const std::size_t length = 4 + ids.size() + ref.str().size();
        body += toHex(std::string{static_cast<char>(length >> 8), static_cast<char>(length & 0xFF)});
        body += ids + ref.str();
    }
    return body + "0000";
}

HttpRequest rebuildRequest(const Recorded& recorded, const Url& url) {
    HttpRequest request{recorded.method, url};
    Json documents = Json::array();
    for (const Json& operation : recorded.hasBody ? recorded.operations : Json::Array()) {
        if (operation["kind"].str() == "git") {
            request.body = operation.has("opaque") ? "unreadable" : pushCommands(operation["refs"]);
        } else if (operation["kind"].str() == "graphql") {
            const std::string fields = join(operation["fields"].toStrings(), " ");
            const std::string text =
                join({operation["type"].str(), operation["name"].str(), "{", fields, "}"}, " ");
            documents.push(Json::object({{"query", text}}));
        }
    }
    if (!documents.items().empty()) {
        request.headers = {{"Content-Type", "application/json"}};
        request.body = documents.dump();
    }
    return request;
}

Action toolCall(const Json& operation) {
    const Json call = Json::object({{"jsonrpc", "2.0"},
                                    {"id", 1},
                                    {"method", "tools/call"},
                                    {"params", Json::object({{"name", operation["name"].str()}})}});
    return McpMessages{operation["server"].str(), {call}, McpMessages::Sender::Client};
}

Rebuilt rebuildContainerCall(const Recorded& recorded) {
    using enum ContainerCall::Kind;
    const std::string& operation = recorded.action;
    if (operation != "exec") {
        return {{ContainerCall{operation == "list"   ? List
                               : operation == "logs" ? Logs
                                                     : Inspect,
                               recorded.host}}};
    }
    // Behind a first word, none reads as a keyword or an assignment.
    const shell::Script script = shell::read("true " + recorded.command).script;
    if (script.size() != 1 || script[0].words.empty() || recorded.command.ends_with("…")) {
        return {.gap = "its command is not recorded in full"};
    }
    ContainerCall call{Exec, recorded.host, {}, recorded.workdir};
    std::transform(script[0].words.begin() + 1, script[0].words.end(), std::back_inserter(call.arguments),
                   [](const shell::Word& word) { return word.text; });
    return {{std::move(call)}};
}

Rebuilt rebuildLocal(const Recorded& recorded) {
    if (recorded.kind == "container") {
        return rebuildContainerCall(recorded);
    }
    if (recorded.kind == "browser") {
        const auto* const name = std::ranges::find(BrowserAction::names, recorded.action);
        const auto kind = static_cast<BrowserAction::Kind>(name - BrowserAction::names.begin());
        return name == BrowserAction::names.end()
                   ? Rebuilt{.gap = "its action is not known"}
                   : Rebuilt{{BrowserAction{kind, recorded.host, recorded.byForm}}};
    }
    if (recorded.kind == "edit") {
        return recorded.paths.empty() ? Rebuilt{.gap = "its paths are not recorded"}
                                      : Rebuilt{{FileEdit{recorded.paths}}};
    }
    if (recorded.command.empty() || recorded.command.ends_with("…")) {
        return {.gap = "its command is not recorded in full"};
    }
    const shell::Script script = shell::read(recorded.command).script;
    if (!recorded.started || script.size() != 1 || script[0].words.empty()) {
        return {{CommandLine{recorded.command}}};
    }
    ProgramStart start{script[0].words[0].text};
    std::ranges::transform(script[0].words, std::back_inserter(start.arguments), &shell::Word::text);
    return {{std::move(start)}};
}

} // namespace

Rebuilt rebuild(const Recorded& recorded) {
    if (recorded.isReceived() || recorded.kind == "finding") {
        return {};
    }
    if (recorded.isLocal()) {
        return rebuildLocal(recorded);
    }
    if (recorded.kind == "sql") {
        return rebuildSql(recorded);
    }
    Rebuilt rebuilt{.gap = recorded.isOpaque() ? "its operations could not be named" : ""};
    if (!recorded.url) {
        rebuilt.gap = recorded.method.empty() ? rebuilt.gap : "its URL is not recorded";
    } else if (recorded.database) {
        rebuilt.actions.emplace_back(DatabaseConnection{recorded.url->endpoint});
    } else if (recorded.kind == "websocket") {
        rebuilt.actions.emplace_back(WebSocketMessages{.url = *recorded.url, .admitted = true});
    } else {
        rebuilt.actions.emplace_back(rebuildRequest(recorded, *recorded.url));
    }
    for (const Json& operation : recorded.operations) {
        if (operation["kind"].str() == "tool") {
            rebuilt.actions.push_back(toolCall(operation));
        }
    }
    return rebuilt;
}

} // namespace nodgate::drafting
