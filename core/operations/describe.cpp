#include "core/operations/describe.h"

#include "core/base/error.h"
#include "core/operations/form.h"
#include "core/operations/git.h"
#include "core/operations/graphql.h"
#include "core/operations/sql.h"

#include <algorithm>

namespace nodgate::operations {
namespace {

Json opaqueOperation(const char* kind) {
    return Json::object({{"kind", kind}, {"opaque", true}});
}

/// The agent chooses the names, and must not be able to fill the disk with receipts.
Json withinLimits(Json list, const char* kind) {
    std::size_t count = 0;
    bool tooLong = false;
    for (const Json& operation : list.items()) {
        for (const auto& [key, value] : operation.members()) {
            for (const Json& name : value.isArray() ? value.items() : Json::Array{value}) {
                count += key == "kind" || value.isArray() ? 1 : 0;
                tooLong = tooLong || name.str().size() > longestDescribedName;
            }
        }
    }
    return tooLong || count > mostDescribed ? Json::array({opaqueOperation(kind)}) : std::move(list);
}

Json describeGit(const GitRequest& git) {
    if (!git.refs) {
        return Json::array({opaqueOperation("git")});
    }
    Json operation = Json::object({{"kind", "git"}, {"name", git.operation}});
    if (!git.refs->empty()) {
        operation.set("refs", Json::strings(*git.refs));
    }
    return withinLimits(Json::array({operation}), "git");
}

} // namespace

bool resemblesGitOrGraphql(const HttpRequest& request) {
    constexpr std::size_t glance = 256;
    const auto inTarget = [&](const char* part) {
        return request.url.target.find(part) != std::string::npos;
    };
    const std::string_view start = std::string_view(request.body).substr(0, glance);
    return inTarget("-pack") || inTarget("graphql") || inTarget("query=") ||
           start.find("\"query\"") != std::string_view::npos ||
           start.find("\"operationName\"") != std::string_view::npos ||
           (!start.empty() && headerMentions(request.headers, "Content-Type", "graphql"));
}

Json describeRequest(const HttpRequest& request, std::optional<std::string_view> body) {
    if (const auto git = readGit(request, body); git && git->regular) {
        return describeGit(*git);
    }
    const GraphqlRequest graphql = readGraphql(request, body);
    const bool named = request.url.path().find("graphql") != std::string_view::npos;
    if ((graphql.opaque || graphql.doubtful) && (named || !graphql.operations.empty())) {
        return Json::array({opaqueOperation("graphql")});
    }
    Json list = Json::array();
    for (const GraphqlOperation& operation : graphql.operations) {
        list.push(Json::object({{"kind", "graphql"},
                                {"type", operation.type},
                                {"name", operation.name},
                                {"fields", Json::strings(operation.fields)}}));
    }
    return withinLimits(std::move(list), "graphql");
}

Json describeToolCalls(const std::string& server, const Json& messages) {
    Json list = Json::array();
    const auto add = [&](const Json& message) {
        if (message["method"].str() == "tools/call") {
            list.push(Json::object(
                {{"kind", "tool"}, {"server", server}, {"name", message["params"]["name"].str()}}));
        }
    };
    add(messages);
    std::ranges::for_each(messages.items(), add);
    return withinLimits(std::move(list), "tool");
}

Json describeSql(std::string_view text) {
    Json list = Json::array();
    try {
        for (const SqlOperation& operation : readSql(text)) {
            list.push(Json::object({{"kind", "sql"}, {"name", operation.keyword}}));
        }
    } catch (const Error&) {
        list.push(opaqueOperation("sql"));
    }
    return list;
}

} // namespace nodgate::operations
