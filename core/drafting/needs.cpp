#include "core/drafting/needs.h"

#include "core/drafting/folders.h"
#include "core/operations/sql.h"
#include "core/policy/matching.h"

#include <functional>

namespace nodgate::drafting {
namespace {

bool isLiteral(std::string_view name) {
    return name.find('*') == std::string_view::npos;
}

bool isLiteralPath(const std::string& path) {
    return isLiteral(path) && isWritable(policy::NetworkRule{.host = "*", .paths = {path}});
}

bool differInMethodsAlone(const policy::NetworkRule& left, const policy::NetworkRule& right) {
    const auto rest = [](const policy::NetworkRule& rule) {
        return std::tie(rule.host, rule.ports, rule.protocol, rule.paths, rule.git, rule.refs, rule.graphql,
                        rule.fields);
    };
    return rest(left) == rest(right);
}

} // namespace

void Needs::add(const Recorded& recorded) {
    if (recorded.url && !recorded.inner && isLiteral(recorded.host)) {
        addRequest(recorded, *recorded.url);
    }
    for (const Json& operation : recorded.operations) {
        const std::string& name = operation["name"].str();
        const std::string& server = operation["server"].str();
        if (operation["kind"].str() == "tool" && !server.empty() && isLiteral(server + name)) {
            m_tools.emplace(server, name);
        } else if (operation["kind"].str() == "sql" && policy::contains(operations::sqlNames(), name)) {
            m_statements.insert(name);
        }
    }
}

void Needs::addRequest(const Recorded& recorded, const Url& url) {
    Route route{url.endpoint.host, url.endpoint.port};
    if (recorded.database) {
        m_routes.try_emplace(route);
        return;
    }
    route.method = recorded.method;
    const std::string path(url.path());
    const auto listed = m_routes.find(route);
    const bool known = listed != m_routes.end() && listed->second.contains(path);
    if (!known && !isLiteralPath(path)) {
        return;
    }
    bool plain = true;
    for (const Json& operation : recorded.operations) {
        const std::string& kind = operation["kind"].str();
        if ((kind != "git" && kind != "graphql") || operation.has("opaque")) {
            continue;
        }
        plain = false;
        const std::string& name = operation[kind == "git" ? "name" : "type"].str();
        std::vector<std::string> names = operation[kind == "git" ? "refs" : "fields"].toStrings();
        std::erase_if(names, std::not_fn(isLiteral));
        // With no refs or fields a rule allows them all. Git's probe before a push needs no rule of its own.
        if (!names.empty() || name == "fetch" || (name == "push" && route.method == "GET")) {
            m_routes[{route.host, route.port, route.method, kind, name, path}].insert(names.begin(),
                                                                                      names.end());
        }
    }
    if (plain) {
        m_routes[route].insert(path);
    }
}

void Needs::refuse(const Recorded& recorded) {
    if (recorded.url && !recorded.inner) {
        m_refused[{recorded.host, recorded.url->endpoint.port, recorded.method}].emplace(
            recorded.url->path());
    }
}

policy::NetworkRule Needs::ruleFor(const Route& route, const std::set<std::string>& names) const {
    policy::NetworkRule rule{.host = route.host, .ports = {route.port}, .verdict = Verdict::Allow};
    if (route.method.empty()) {
        rule.protocol = policy::Protocol::Postgres;
        return rule;
    }
    rule.methods = {route.method};
    if (route.kind.empty()) {
        const auto refused = m_refused.find(route);
        rule.paths =
            patternsFor(names, refused != m_refused.end() ? refused->second : std::set<std::string>());
        return rule;
    }
    rule.paths = {route.path};
    (route.kind == "git" ? rule.git : rule.graphql) = {route.operation};
    (route.kind == "git" ? rule.refs : rule.fields).assign(names.begin(), names.end());
    return rule;
}

void Needs::writeTo(Draft& draft) const {
    std::vector<policy::NetworkRule>& rules = draft.policy.network.rules;
    for (const auto& [route, names] : m_routes) {
        policy::NetworkRule rule = ruleFor(route, names);
        if (!isWritable(rule)) {
            continue;
        }
        for (const std::string& pattern : rule.paths) {
            if (!isLiteral(pattern)) {
                draft.note(join({"More than", std::to_string(mostExactEntries), "names in one folder became",
                                 route.method, route.host + pattern},
                                " "));
            }
        }
        const auto twin =
            std::ranges::find_if(rules, [&](auto& known) { return differInMethodsAlone(known, rule); });
        twin != rules.end() ? twin->methods.push_back(route.method) : rules.push_back(std::move(rule));
    }
    for (const auto& [server, name] : m_tools) {
        if (policy::ToolRule rule{.tool = name, .verdict = Verdict::Allow, .server = server};
            isWritable(rule)) {
            draft.policy.tools.rules.push_back(std::move(rule));
        }
    }
    if (!m_statements.empty()) {
        draft.policy.sql.rules.push_back(
            {.statements = {m_statements.begin(), m_statements.end()}, .verdict = Verdict::Allow});
    }
}

} // namespace nodgate::drafting
