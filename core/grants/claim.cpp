#include "core/grants/claim.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/policy/ceiling.h"

#include <algorithm>
#include <set>

namespace nodgate::grants {
namespace {

/// A rule must stay short enough to be read on a card.
constexpr std::size_t mostNames = 16;
constexpr std::size_t longestName = 256;

/// The text of the rule with this id, where `section` of the policy has it.
template <typename Section>
std::string textIn(const policy::Policy& policy, Section policy::Policy::*section, const std::string& id) {
    for (const auto& rule : (policy.*section).rules) {
        if (rule.id == id) {
            policy::Policy alone;
            (alone.*section).rules = {rule};
            const std::string text = policy::canonicalText(alone);
            const std::size_t start = text.find("- {");
            return start == std::string::npos ? ""
                                              : text.substr(start + 2, text.find('\n', start) - start - 2);
        }
    }
    return {};
}

/// Whether the agent's choice of names can stand in a rule, and read there as nothing more.
bool areNames(const Json& names, bool patterns = false) {
    return names.items().size() <= mostNames && std::ranges::all_of(names.items(), [&](const Json& name) {
               const std::string& text = name.str();
               return !text.empty() && text.size() <= longestName && revealed(text) == text &&
                      (patterns || text.find('*') == std::string::npos);
           });
}

class ClaimReader {
public:
    ClaimReader(const Json& request, const policy::Policy& policy) : m_request(request) {
        std::set<std::string> under{causeOf(request["rule"].str(), policy)};
        for (const std::string& rule : request["also_asking"].toStrings()) {
            // A narrowed run gets only its own grants, whichever rule is named.
            if (rule != "threat.narrow") {
                under.insert(causeOf(rule, policy));
            }
        }
        std::set<std::string> findings;
        for (const Json& finding : request["findings"].items()) {
            findings.insert(finding["id"].str());
            const std::string& kind = finding["kind"].str();
            if (kind == "canary" || kind == "tool" || kind == "unscannable") {
                limit("the finding " + finding["id"].str() + " needs a look in each run");
            }
        }
        m_claim.needs = {.under = {under.begin(), under.end()},
                         .findings = {findings.begin(), findings.end()}};
        m_claim.forRun = m_claim.lasting = m_claim.needs;
    }

    Claim read(bool concealed) {
        const std::string& kind = m_request["kind"].str();
        if (kind == "request") {
            limit("it is the agent's own question");
        } else if (kind == "message") {
            limit("no later run is the same peer");
            offer("messages", Json::object({{"kind", kind}, {"at", m_request["host"].str()}}));
        } else if (kind == "container") {
            offerExactly("an answer is for this very container and command");
        } else if (concealed) {
            offerExactly("it holds a secret");
        } else if (!(kind == "command"   ? readCommand()
                     : kind == "edit"    ? readEdit()
                     : kind == "sql"     ? readSql()
                     : kind == "browser" ? readBrowser()
                                         : readTraffic())) {
            offerExactly(kind == "command" ? "a rule cannot stand for a script, a heredoc or a secret"
                                           : "no rule can describe it and nothing more");
        }
        if (!m_claim.limit.empty()) {
            m_claim.lasting = {};
        }
        return m_claim;
    }

private:
    std::string causeOf(const std::string& id, const policy::Policy& policy) {
        using policy::Policy;
        std::string name = id.substr(id.rfind(':') + 1);
        const std::string section = name.substr(0, name.find('.'));
        m_sections.insert(section);
        if (name.ends_with("unparsed")) {
            m_sections.insert("unparsed");
            limit("it was not understood");
        } else if (section == "threat") {
            limit("the run's threat level is raised");
        }
        // No grant from another run may answer for a ceiling, whose inspection the policy has taken on.
        if (id.starts_with(policy::ceilingPrefix) || (section == "inspect" && !policy.ceilings.empty())) {
            limit("a ceiling asks about it");
            return section == "inspect" ? "a ceiling's " + name : id;
        }
        if (!name.ends_with(']')) {
            return name;
        }
        const std::string text = textIn(policy, &Policy::network, id) + textIn(policy, &Policy::tools, id) +
                                 textIn(policy, &Policy::sql, id) + textIn(policy, &Policy::commands, id) +
                                 textIn(policy, &Policy::edits, id) + textIn(policy, &Policy::messages, id) +
                                 textIn(policy, &Policy::containers, id) +
                                 textIn(policy, &Policy::browser, id);
        if (text.empty()) {
            limit("the rule that asks is not in the run's policy");
        }
        return text.empty() ? id : "the " + section + " rule " + text;
    }

    void limit(const std::string& why) { m_claim.limit = m_claim.limit.empty() ? why : m_claim.limit; }

    static void add(Terms& terms, const Permit& permit) {
        if (std::ranges::count(terms.permits, permit) == 0) {
            terms.permits.push_back(permit);
        }
    }

    void offer(const char* section, const Json& need, const Json& forRun, const Json& lasting) {
        add(m_claim.needs, {section, need});
        add(m_claim.forRun, {section, forRun});
        add(m_claim.lasting, {section, lasting});
    }

    void offer(const char* section, const Json& conditions) {
        offer(section, conditions, conditions, conditions);
    }

    void offerExactly(const std::string& why) {
        limit(why);
        m_claim.needs.permits.clear();
        if (!m_request["digest"].str().empty()) {
            const std::string& cwd = m_request["cwd"].str();
            add(m_claim.needs,
                {"exact", Json::object({{"kind", m_request["kind"]},
                                        {"digest", m_request["digest"]},
                                        {"at", cwd.empty() ? m_request["host"].str() : cwd}})});
        }
        m_claim.forRun.permits = m_claim.needs.permits;
    }

    bool readCommand() {
        const Json& matches = m_request["matches"];
        if (m_sections.contains("unparsed") || matches.items().empty() || !areNames(matches, true)) {
            return false;
        }
        for (const Json& match : matches.items()) {
            offer("commands", Json::object({{"match", match}}));
        }
        return true;
    }

    bool readEdit() {
        const Json& paths = m_request["paths"];
        if (m_sections.contains("unparsed") || paths.items().empty() || !areNames(paths)) {
            return false;
        }
        const Json all = Json::object({{"paths", paths}});
        for (const Json& path : paths.items()) {
            offer("edits", Json::object({{"paths", Json::array({path})}}), all, all);
        }
        return true;
    }

    bool readSql() {
        std::set<std::string> kinds;
        for (const Json& operation : m_request["operations"].items()) {
            kinds.insert(operation["name"].str());
        }
        if (kinds.empty() || kinds.contains("")) {
            return false;
        }
        const auto rule = [this](const std::vector<std::string>& statements) {
            return Json::object({{"statements", Json::strings(statements)}, {"at", m_request["url"].str()}});
        };
        const Json all = rule({kinds.begin(), kinds.end()});
        for (const std::string& kind : kinds) {
            offer("sql", rule({kind}), all, all);
        }
        return true;
    }

    bool readBrowser() {
        if (m_sections.contains("unparsed") || !areNames(Json::array({m_request["host"]}))) {
            return false;
        }
        offer("browser",
              Json::object({{"host", m_request["host"]}, {"actions", Json::array({m_request["action"]})}}));
        return true;
    }

    bool readTraffic() {
        const Json::Array& operations = m_request["operations"].items();
        const bool byNetwork = m_sections.contains("network");
        const bool calls = !operations.empty() && operations.front()["kind"].str() == "tool";
        if ((m_sections.contains("tools") || (calls && !byNetwork)) && !(calls && readToolCalls())) {
            return false;
        }
        if (!byNetwork && !m_claim.needs.permits.empty()) {
            return true;
        }
        if (m_request.has("url") && !m_request.has("parent") && m_request["kind"].str() != "response" &&
            m_request["kind"].str() != "websocket") {
            return readRequest();
        }
        if (m_sections != std::set<std::string>{"inspect"}) {
            limit("no rule can tell these messages from others");
        }
        offer("messages", Json::object({{"kind", m_request["kind"]}, {"at", m_request["host"].str()}}));
        return true;
    }

    bool readToolCalls() {
        for (const Json& call : m_request["operations"].items()) {
            if (!areNames(Json::array({call["server"], call["name"]}))) {
                return false;
            }
            Json rule = Json::object({{"server", call["server"]}, {"tool", call["name"]}});
            offer("tools", rule.set("at", m_request.has("url") ? m_request["host"].str() : ""));
        }
        return m_claim.needs.permits.size() <= mostNames;
    }

    /// For the run a grant opens the host. One that lasts longer allows only this kind of request.
    bool readRequest() {
        Url url;
        const std::string& address = m_request["url"].str();
        try {
            url.endpoint = Endpoint::parse(m_request["host"].str());
        } catch (const Error&) {
            return false;
        }
        url.target = address.substr(std::min(address.find('/', address.find("://") + 3), address.size()));
        Json host = Json::object({{"host", url.endpoint.host}, {"ports", Json::array({url.endpoint.port})}});
        const std::string& method = m_request["method"].str();
        const bool reads = method == "GET" || method == "HEAD";
        const bool upgrades = std::ranges::any_of(m_request["headers"].items(), [](const Json& header) {
            return !header.items().empty() && equalsIgnoringCase(header.items().front().str(), "Upgrade");
        });
        const Json::Array& operations = m_request["operations"].items();
        if (address.starts_with("postgres:")) {
            offer("network", host.set("protocol", "postgres"));
        } else if (upgrades || (reads && m_request["body_size"].integer() > 0) ||
                   !areNames(Json::array({method}))) {
            offer("network", host); // It can carry anything, so no grant for reading covers it.
        } else if (!operations.empty() && operations.front()["kind"].str() != "tool") {
            for (const Json& operation : operations) {
                readOperation(operation, host, std::string(url.path()));
            }
        } else {
            const Json methods = reads ? Json::array({"GET", "HEAD"}) : Json::array({"GET", "HEAD", method});
            offer("network", Json(host).set("methods", Json::array({method})), host,
                  Json(host).set("methods", methods));
        }
        return true;
    }

    /// The need of a push or a mutation names no method, so a grant by method never covers one.
    void readOperation(const Json& operation, const Json& host, std::string path) {
        const std::string& method = m_request["method"].str();
        const bool git = operation["kind"].str() == "git";
        const Json names = git ? operation["refs"].items() : operation["fields"].items();
        if (operation.has("opaque") || !areNames(names) || !areNames(Json::array({path})) ||
            (!git && (names.items().empty() || (method != "GET" && method != "POST"))) ||
            m_request["operations"].items().size() > mostNames) {
            limit("no rule can describe its " + operation["kind"].str() + " operations and nothing more");
            offer("network", host);
            return;
        }
        if (git) {
            path =
                path.substr(0, path.ends_with("/info/refs") ? path.rfind("/info/") : path.rfind('/')) + "/**";
        }
        const Json& type = operation[git ? "name" : "type"];
        Json rule =
            Json(host).set("paths", Json::array({path})).set(operation["kind"].str(), Json::array({type}));
        const char* const key = git ? "refs" : "fields";
        Json need = Json(rule).set(key, names);
        if (type.str() == "fetch" || type.str() == "query") {
            need.set("methods", Json::array({method}));
        }
        offer("network", need, host, names.items().empty() ? rule : rule.set(key, names));
    }

    const Json& m_request;
    std::set<std::string> m_sections; ///< Of the rules that ask.
    Claim m_claim;
};

} // namespace

Claim claimOf(const Json& request, const policy::Policy& policy, bool concealed) {
    return ClaimReader(request, policy).read(concealed);
}

} // namespace nodgate::grants
