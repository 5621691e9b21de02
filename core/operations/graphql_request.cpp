#include "core/base/error.h"
#include "core/base/text.h"
#include "core/operations/form.h"
#include "core/operations/graphql.h"
#include "core/operations/words.h"

#include <algorithm>

namespace nodgate::operations {
namespace {

/// Gathers what a server may run. Where servers differ over a request, every reading counts.
class GraphqlCollector {
public:
    /// `trustsNames`: the request has one source of parameters, so its operationName is the one used.
    explicit GraphqlCollector(bool trustsNames) : m_trustsNames(trustsNames) {}

    void readParameters(std::string_view text) {
        Json::Object members;
        for (Parameter& parameter : readForm(text)) {
            members.emplace_back(std::move(parameter.name), std::move(parameter.value));
        }
        m_result.doubtful |= text.find(';') != std::string_view::npos;
        readEnvelope(members);
    }

    void readBody(const HttpRequest& request, std::string_view body) {
        const auto typeHas = [&](auto word) { return headerMentions(request.headers, "Content-Type", word); };
        if (const std::optional<Json> json = asJson(body)) {
            readJson(*json, request.method == "GET");
            // One text can be both JSON and a form, with a different query in each.
            if (typeHas("urlencoded") && body.find('=') != std::string_view::npos) {
                m_result.doubtful |=
                    std::ranges::any_of(readForm(body, "&;"), [](const Parameter& parameter) {
                        return equalsIgnoringCase(parameter.name, "query");
                    });
            }
        } else if (typeHas("graphql") && !typeHas("json") && !typeHas("urlencoded")) {
            readDocument(body, "");
        } else if (typeHas("urlencoded") && !trimmed(body).starts_with('{')) {
            readParameters(body);
        } else {
            m_result.doubtful = true;
            m_result.opaque |= body.find("mutation") != std::string_view::npos &&
                               body.find("query") != std::string_view::npos;
        }
    }

    GraphqlRequest take() { return std::move(m_result); }

private:
    static std::optional<Json> asJson(std::string_view text) {
        try {
            return Json::parse(text);
        } catch (const Error&) {
            return std::nullopt;
        }
    }

    void readJson(const Json& json, bool overWebSocket) {
        for (const Json& item : json.items()) {
            readEnvelope(item.members());
        }
        const std::string_view type =
            overWebSocket && !json.has("query") ? json["type"].str() : std::string_view();
        if (isListed("subscribe start", type)) {
            readEnvelope(json["payload"].members());
        } else if (!isListed("complete stop", type)) {
            readEnvelope(json.members());
        }
    }

    /// Keys count in any letter case, as they do for Go's JSON reader.
    void readEnvelope(const Json::Object& members) {
        std::vector<const Json*> documents;
        std::vector<std::string> names;
        for (const auto& [key, value] : members) {
            const std::string lower = toLower(key);
            if (lower == "query" && !value.isNull()) {
                documents.push_back(&value);
            } else if (lower == "operationname") {
                names.push_back(key == "operationName" ? value.str() : "");
            } else if (lower == "extensions") {
                m_result.opaque |= toLower(value.dump()).find("persisted") != std::string::npos;
            } else {
                m_result.opaque |= isListed("documentid doc_id queryid query_id", lower);
                m_result.doubtful |= lower == "id";
            }
        }
        for (const Json* document : documents) {
            readDocument(document->str(), m_trustsNames && names.size() == 1 ? names[0] : "");
        }
        m_result.doubtful |= documents.empty() && !names.empty();
    }

    void readDocument(std::string_view document, const std::string& chosen) {
        try {
            std::vector<GraphqlOperation> all = parseGraphql(document);
            const bool named =
                !chosen.empty() && std::ranges::count(all, chosen, &GraphqlOperation::name) > 0;
            for (GraphqlOperation& operation : all) {
                if (!named || operation.name == chosen) {
                    m_fieldCount += operation.fields.size();
                    add(std::move(operation));
                }
            }
        } catch (const Error&) {
            // With no brace it is some other query, such as a search's.
            (document.find('{') == std::string_view::npos ? m_result.doubtful : m_result.opaque) = true;
        }
    }

    void add(GraphqlOperation operation) {
        if (m_fieldCount > mostGraphqlFields) {
            m_result.opaque = true;
        } else {
            m_result.operations.push_back(std::move(operation));
        }
    }

    bool m_trustsNames;
    std::size_t m_fieldCount = 0;
    GraphqlRequest m_result;
};

} // namespace

GraphqlRequest readGraphql(const HttpRequest& request, std::optional<std::string_view> body) {
    if (!body) {
        return {.opaque = true};
    }
    const std::string_view query = queryOf(request.url);
    GraphqlCollector collector(query.empty() || body->empty());
    collector.readParameters(query);
    if (!body->empty()) {
        collector.readBody(request, *body);
    }
    return collector.take();
}

} // namespace nodgate::operations
