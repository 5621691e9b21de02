#include "core/policy/check.h"

#include "core/base/text.h"
#include "core/yaml/yaml.h"

#include <algorithm>

namespace nodgate::policy {
namespace {

constexpr const char* actionExample =
    R"(Write one object a line, like {"kind":"http","method":"GET","url":"https://example.com/"}.)";

const std::string& textMember(const Json& action, const char* key) {
    if (!action[key].isString()) {
        throw badInput(yaml::cited(key) + (action.has(key) ? " is not a string" : " is missing"),
                       actionExample);
    }
    return action[key].str();
}

const std::string& httpToken(const std::string& text, const char* what) {
    constexpr std::string_view marks = "!#$%&'*+-.^_`|~0123456789";
    const bool valid = !text.empty() && std::ranges::all_of(text, [marks](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || marks.find(c) != std::string_view::npos;
    });
    if (!valid) {
        throw badInput(yaml::cited(text) + " is not " + what, "Write one word, with no spaces.");
    }
    return text;
}

std::vector<Header> readHeaders(const Json& headers, const Url& url) {
    if (!headers.isNull() && !headers.isObject()) {
        throw badInput("\"headers\" is not an object", R"(Write it like {"Accept":"text/plain"}.)");
    }
    std::vector<Header> all;
    for (const auto& [name, value] : headers.members()) {
        if (!value.isString()) {
            throw badInput("the header " + yaml::cited(name) + " is not a string",
                           "Put its value in quotes.");
        }
        // A shared front end routes by Host, so it could lead past the rules for the URL's host.
        if (equalsIgnoringCase(name, "Host") &&
            Endpoint::parse(trimmed(value.str()), url.endpoint.port) != url.endpoint) {
            throw badInput("the Host header and the URL name different hosts", "Make them agree.");
        }
        all.push_back({httpToken(name, "a header name"), value.str()});
    }
    return all;
}

HttpRequest readHttpRequest(const Json& action) {
    HttpRequest request;
    request.method = httpToken(textMember(action, "method"), "an HTTP method");
    request.url = Url::parse(textMember(action, "url"));
    request.headers = readHeaders(action["headers"], request.url);
    if (!action["body"].isNull()) {
        request.body = textMember(action, "body");
    }
    return request;
}

Action readAction(std::string_view line) {
    if (line.size() > longestActionLine) {
        throw badInput("the line is longer than " + std::to_string(longestActionLine) + " bytes",
                       "Shorten its body.");
    }
    if (!trimmed(line).starts_with('{')) {
        throw badInput(trimmed(line).empty() ? "the line is empty" : "the line is not a JSON object",
                       actionExample);
    }
    const Json action = Json::parse(line);
    const std::string_view kind = trimmed(textMember(action, "kind"));
    if (!equalsIgnoringCase(kind, "http")) {
        throw badInput("this version does not decide the kind " + yaml::cited(kind), "It decides \"http\".");
    }
    return readHttpRequest(action);
}

} // namespace

Decision checkAction(const Policy& policy, std::string_view line) {
    try {
        return decide(policy, readAction(line));
    } catch (const Error& error) {
        return {Verdict::Deny, "unparsed",
                std::string(error.what()) + ". " + (error.remedy().empty() ? actionExample : error.remedy())};
    }
}

Json toJson(const Decision& decision) {
    return Json::object({{"verdict", verdictName(decision.verdict)},
                         {"rule", decision.rule},
                         {"reason", decision.reason},
                         {"findings", Json::array()}});
}

} // namespace nodgate::policy
