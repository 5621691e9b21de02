#include "core/inspect/head.h"

#include "core/base/text.h"
#include "core/inspect/entropy.h"
#include "core/inspect/rewriting.h"
#include "core/inspect/search.h"
#include "core/scan/alphabet.h"
#include "core/scan/decode.h"

#include <algorithm>

namespace nodgate::inspect {
namespace {

/// Any other name is the agent's to choose, and might be the secret itself.
std::string_view placeOfHeader(std::string_view name) {
    constexpr std::string_view prefix = "header ";
    static constexpr std::string_view places[] = {"header Authorization", "header Proxy-Authorization",
                                                  "header Cookie",        "header Referer",
                                                  "header User-Agent",    "header X-Api-Key"};
    for (const std::string_view place : places) {
        if (equalsIgnoringCase(name, place.substr(prefix.size()))) {
            return place;
        }
    }
    return "headers";
}

/// Whether `token` is one that a server hands out for a download, to be shown back to it: a
/// container registry's, or the one in a link to a GitHub release.
bool isDownloadToken(const HttpRequest& request, std::string_view where, std::string_view token) {
    if (where == "query") {
        return isUnder(request.url.endpoint.host, "githubusercontent.com");
    }
    const std::vector<std::string> parts = split(token, '.');
    return where == "header Authorization" && request.url.target.starts_with("/v2/") && parts.size() == 3 &&
           scan::decodeBase64(parts[1]).find("\"access\":") != std::string::npos;
}

} // namespace

bool isLoginHeader(std::string_view name) {
    constexpr std::string_view logins[] = {"authorization",        "x-api-key", "api-key", "x-goog-api-key",
                                           "x-amz-security-token", "cookie"};
    return std::ranges::any_of(logins,
                               [&](std::string_view login) { return equalsIgnoringCase(name, login); });
}

void scanHead(const HttpRequest& request, const Known* known, std::vector<Finding>& findings,
              Cleared* cleared) {
    // One search of all the parts costs far less than a search of each.
    std::string text;
    std::vector<std::pair<std::size_t, std::string_view>> starts;
    const auto add = [&](std::string_view where, std::string_view part) {
        starts.emplace_back(text.size(), where);
        text.append(part) += barrier;
    };
    add("method", request.method);
    add("host", request.url.endpoint.host);
    if (request.url.endpoint.host.find("akia") != std::string::npos) {
        add("host", toUpper(request.url.endpoint.host)); // An AWS key is all capitals, so none of it is lost.
    }
    add("path", request.url.path());
    // A slash is a digit of base64 too, which hides where a segment's own data begins.
    scan::forEachRun(
        request.url.path(), [](char c) { return c != '/'; },
        [&](std::string_view segment) {
            if (segment.size() >= 48) {
                add("path", segment);
            }
        });

    add("query", std::string_view(request.url.target).substr(request.url.path().size()));
    if (cleared != nullptr) {
        cleared->attune(known);
    }
    std::vector<std::string> lines;
    for (const Header& header : request.headers) {
        std::string line = header.name + barrier + header.value;
        if (cleared == nullptr || !cleared->holds(line)) {
            add("headers", header.name);
            add(placeOfHeader(header.name), header.value);
            lines.push_back(std::move(line));
        }
    }
    std::vector<Hit> hits = search(text, known);
    if (cleared != nullptr && hits.empty() && text.size() <= thoroughEnd) {
        std::ranges::for_each(lines, [&](std::string& line) { cleared->add(std::move(line)); });
    }
    bool download = false;
    for (Hit& hit : hits) {
        const auto byStart = [](const auto& start) { return start.first; };
        const std::string_view where =
            hit.span.empty()
                ? "URL or headers"
                : std::prev(std::ranges::upper_bound(starts, scan::offsetIn(text, hit.span), {}, byStart))
                      ->second;
        if (hit.finding.id == "jwt" &&
            (hit.rewritten ? download : isDownloadToken(request, where, hit.span))) {
            download = true;
        } else {
            report(findings, std::move(hit.finding), where);
        }
    }
}

} // namespace nodgate::inspect
