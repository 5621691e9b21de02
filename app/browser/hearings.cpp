#include "app/browser/hearings.h"

#include "core/base/digest.h"
#include "core/base/steady.h"
#include "core/base/text.h"
#include "core/proxy/subject.h"

#include <algorithm>

namespace nodgate::browser {
namespace {

/// How long after a person's click or key a page's deed counts as theirs.
constexpr std::int64_t personMs = 10'000;
constexpr std::size_t longestUrl = 2000;

std::string summaryOf(const Deed& deed, const std::string& subject, const std::string& url) {
    if (deed.action.kind == BrowserAction::Kind::Submit) {
        return "Submit a form to " + url;
    }
    const bool up = deed.action.kind == BrowserAction::Kind::Upload;
    return (up ? "Upload " : "Download ") + elided(subject, 120) + (up ? " to " : " from ") + url;
}

} // namespace

Hearings::Hearings(rpc::Channel& daemon, const Json& settings)
    : m_daemon(daemon), m_judge(proxy::Settings::fromJson(settings)) {
    takeSecrets(settings);
}

void Hearings::takeSecrets(const Json& settings) {
    for (const Json& secret : settings["secrets"].items()) {
        m_secrets.push_back(secret["value"].str());
    }
    m_masker = Masker(m_secrets);
}

std::string Hearings::concealed(std::string_view text) const {
    return proxy::Concealer(m_masker, m_judge.known()).text(text);
}

void Hearings::notePerson(bool present) {
    m_personMs = present ? steadyMs() : 0;
}

policy::Decision Hearings::judge(const Case& open) {
    if (const auto* deed = std::get_if<Deed>(&open.matter)) {
        return m_judge.decide({deed->action});
    }
    policy::Decision decision = m_judge.decide({std::get<HttpRequest>(open.matter)});
    if (decision.redacted) {
        return {.verdict = Verdict::Deny,
                .rule = "inspect.secrets",
                .reason = "It holds a secret, which cannot be taken out of a remote browser's request.",
                .findings = decision.redactions};
    }
    return decision;
}

bool Hearings::propose(const Deed& deed, const std::string& owner, Done done) {
    Case open{deed, owner, std::move(done)};
    open.decision = judge(open);
    if (open.decision.verdict == Verdict::Ask && steadyMs() - m_personMs < personMs) {
        open.decision = {Verdict::Allow, "browser.taken_over",
                         "The user did it, with the browser taken over."};
    }
    const bool asks = open.decision.verdict == Verdict::Ask;
    submit(std::move(open));
    return asks;
}

void Hearings::propose(const HttpRequest& request, const std::string& owner, Done done) {
    Case open{request, owner, std::move(done)};
    open.decision = judge(open);
    submit(std::move(open));
}

rpc::Message Hearings::describe(const Deed& deed, const policy::Decision& decision) const {
    const std::string sent = asSent(deed.url);
    const std::string url =
        elided(concealed(sent.starts_with("data:") ? sent.substr(0, sent.find(',')) : sent), longestUrl);
    const std::string shown = proxy::Concealer(m_masker, m_judge.known()).payload(deed.details);
    // A query may hold what was typed, so receipts go without it.
    const std::string place = url.substr(0, url.find('?'));
    const bool asks = decision.verdict == Verdict::Ask;
    const bool cut = deed.details.size() > proxy::Concealer::previewBytes;
    return {Json::object({{"type", "request"},
                          {"kind", "browser"},
                          {"action", BrowserAction::names.at(static_cast<std::size_t>(deed.action.kind))},
                          {"form", deed.action.byForm},
                          {"summary", summaryOf(deed, concealed(deed.subject), place)},
                          {"verdict", verdictName(decision.verdict)},
                          {"rule", decision.rule},
                          {"also_asking", Json::strings(decision.alsoAsking)},
                          {"reason", decision.reason},
                          {"method", concealed(deed.method)},
                          {"url", place},
                          {"host", concealed(deed.action.host)},
                          {"digest", sha256Hex(join({deed.method, place, shown}, "\n"))},
                          {"body_size", cut ? deed.details.size() : shown.size()}}),
            asks ? shown : ""};
}

void Hearings::submit(Case open) {
    rpc::Message message;
    if (const auto* request = std::get_if<HttpRequest>(&open.matter)) {
        const proxy::Concealer concealer(m_masker, m_judge.known(), open.decision.findings);
        message = proxy::describeRequest(proxy::subjectOf(*request, concealer, false), {*request},
                                         open.decision, concealer);
    } else {
        message = describe(std::get<Deed>(open.matter), open.decision);
    }
    m_daemon.send(message.head.set("id", ++m_lastId).set("via", "browser"), message.body);
    m_open.emplace(m_lastId, std::move(open));
}

void Hearings::withdraw(const std::string& owner) {
    const auto found = std::ranges::find(m_open, owner, [](const auto& entry) { return entry.second.owner; });
    if (found != m_open.end()) {
        const auto entry = m_open.extract(found);
        m_daemon.send(Json::object({{"type", "cancel"}, {"id", entry.key()}}));
        entry.mapped().done("The page went on before there was an answer.");
    }
}

void Hearings::reject(const char* rule, const std::string& reason) {
    m_daemon.send(Json::object({{"type", "rejected"}, {"rule", rule}, {"reason", concealed(reason)}}));
}

void Hearings::conclude(const Json& verdict) {
    const auto entry = m_open.extract(verdict["id"].integer());
    if (!entry) {
        return;
    }
    const Case& open = entry.mapped();
    const bool allowed =
        verdict["allow"].boolean() && (open.decision.verdict != Verdict::Deny || verdict["audit"].boolean());
    const std::string& note = verdict["note"].str();
    open.done(allowed ? ""
                      : "nodgate refused this (" + verdict["rule"].str() + "): " + verdict["reason"].str() +
                            (note.empty() ? "" : " Note: " + note));
}

void Hearings::changePolicy(const Json& settings) {
    m_judge.change(proxy::Settings::fromJson(settings));
    takeSecrets(settings);
    for (auto& [id, open] : std::exchange(m_open, {})) {
        const policy::Decision before = std::exchange(open.decision, judge(open));
        if (open.decision.verdict == before.verdict && open.decision.rule == before.rule) {
            m_open.emplace(id, std::move(open));
        } else {
            m_daemon.send(Json::object({{"type", "cancel"}, {"id", id}, {"reason", "the policy changed"}}));
            submit(std::move(open));
        }
    }
    m_daemon.send(Json::object({{"type", "applied"}}));
}

} // namespace nodgate::browser
