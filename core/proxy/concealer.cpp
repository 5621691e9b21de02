#include "core/proxy/concealer.h"

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/inspect/redact.h"
#include "core/policy/body.h"

#include <algorithm>

namespace nodgate::proxy {

bool isAboutSecret(const Finding& finding) {
    return finding.kind == "secret" || finding.kind == "canary" || finding.kind == "sensitive";
}

bool Concealer::foundIn(std::initializer_list<std::string_view> places) const {
    return std::ranges::any_of(m_findings, [&](const Finding& finding) {
        return isAboutSecret(finding) && std::ranges::any_of(places, [&](std::string_view place) {
                   return finding.where.starts_with(place);
               });
    });
}

bool Concealer::leaks(const HttpRequest& request) const {
    return std::ranges::any_of(inspect::scanRequest(request, {&m_known, false}), isAboutSecret);
}

std::string Concealer::text(std::string_view raw) const {
    std::string shown = m_masker.mask(raw);
    if (shown.size() >= inspect::Known::shortest &&
        std::ranges::any_of(inspect::redactText(shown, "text", &m_known).remaining, isAboutSecret)) {
        return std::string(withheld);
    }
    return shown;
}

/// Concealed before it is cut, or the cut could leave the start of a secret.
std::string Concealer::preview(std::string_view raw, bool suspect) const {
    const std::string_view start = raw.substr(0, 2 * previewBytes);
    const std::string shown = text(start);
    return suspect && shown == start ? std::string(withheld) : shown.substr(0, previewBytes);
}

std::string Concealer::payload(std::string_view raw) const {
    return preview(raw, foundIn({""}));
}

std::string Concealer::body(const HttpRequest& request) const {
    HttpRequest shown{"POST", {.endpoint = {"host", 80}, .target = "/"}};
    shown.body = preview(policy::Body(request.headers, request.body).text().value_or(request.body),
                         !request.body.empty() && foundIn({"body", "several", "consecutive"}));
    if (const std::string* type = http::findHeader(request.headers, "Content-Type")) {
        shown.headers.push_back({"Content-Type", text(*type)});
    }
    return foundIn({""}) && leaks(shown) ? std::string(withheld) : shown.body;
}

Json Concealer::headers(const http::Headers& raw) const {
    HttpRequest shown{"GET", {.endpoint = {"host", 80}, .target = "/"}};
    bool changed = false;
    for (const Header& header : raw) {
        const bool suspect = foundIn({"header " + header.name}) ||
                             (equalsIgnoringCase(header.name, "Host") && foundIn({"host"}));
        shown.headers.push_back({text(header.name), preview(header.value, suspect)});
        changed = changed || shown.headers.back().value != header.value;
    }
    const bool withhold =
        (foundIn({"header", "URL", "consecutive"}) && !changed) || (foundIn({""}) && leaks(shown));
    Json pairs = Json::array();
    for (const Header& header : shown.headers) {
        pairs.push(Json::array({header.name, withhold ? withheld : header.value}));
    }
    return pairs;
}

Url Concealer::url(Url raw) const {
    std::string& host = raw.endpoint.host;
    const bool suspect = foundIn({""});
    const bool mayBePiece = foundIn({"consecutive"}) && std::ranges::count(host, '.') > 1 &&
                            host.find('.') >= inspect::Known::shortest;
    if (text(host) != host || foundIn({"host"}) || mayBePiece ||
        (suspect && leaks({"GET", {false, raw.endpoint, "/"}}))) {
        // Each host keeps a name of its own, since a grant is for a host.
        host = "withheld-" + sha256Hex(host).substr(0, 16) + ".invalid";
    }
    const std::string target = text(raw.target);
    const bool inPieces = target == raw.target && foundIn({"path", "query", "URL", "consecutive"});
    raw.target = target;
    if (inPieces || !target.starts_with('/') || (suspect && leaks({"GET", raw}))) {
        raw.target = "/[withheld]";
    }
    return raw;
}

} // namespace nodgate::proxy
