#include "core/proxy/tools/container_errand.h"

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/policy/containers.h"

namespace nodgate::proxy {
namespace {

using CallKind = ContainerCall::Kind;

constexpr std::size_t mostContainerCalls = 8;
constexpr std::size_t mostListedContainers = 200;
constexpr int mostLinkRounds = 8;
constexpr std::size_t longestContainerOutput = 64 << 10;
/// Where the daemon has cut, a part of a secret may be left that nothing recognises.
constexpr std::size_t marginAtCut = 4 << 10;

std::string printedTo(const Json& outcome, const char* stream) {
    return fromBase64(outcome[stream].str()).value_or("");
}

struct Excerpt {
    std::string text;
    bool cut;
};

/// Masked before it is cut to size.
Excerpt excerptOf(const Json& outcome, const char* stream, const gateway::Mask& mask, bool keepsEnd) {
    const std::string text = mask.text(printedTo(outcome, stream));
    const bool cut = outcome[std::string(stream) + "_cut"].boolean();
    const std::size_t kept =
        std::min(longestContainerOutput, text.size() - (cut ? std::min(text.size(), marginAtCut) : 0));
    return {text.substr(keepsEnd ? text.size() - kept : 0, kept), cut || kept < text.size()};
}

} // namespace

ContainerErrand::ContainerErrand(Services& services, Order order, ContainerCall::Kind kind)
    : Errand(services, std::move(order)),
      m_call{kind, argument("container").str(), argument("argv").toStrings()} {
    ++m_services.containerCalls;
}

ContainerErrand::~ContainerErrand() {
    --m_services.containerCalls;
    if (!m_visit.empty()) {
        m_services.daemon->send(
            Json::object({{"type", "post"}, {"job", "engine"}, {"step", "end"}, {"call", m_visit}}));
    }
}

void ContainerErrand::work() {
    if (m_services.containerCalls > mostContainerCalls) {
        throw refused(std::to_string(mostContainerCalls) + " calls of the container gateway are under way",
                      "Wait for one to end.");
    }
    examine([this] { plead(); });
}

void ContainerErrand::visit(const char* step, Json members, const PostOffice::OnAnswer& onOutcome) {
    m_visit = randomHex(8);
    members.set("step", step).set("call", m_visit).set("container", m_container ? m_container->id() : "");
    m_services.post.ask("engine", std::move(members), then([this, onOutcome](const Json& outcome) {
                            m_visit.clear();
                            onOutcome(outcome);
                        }));
}

std::string ContainerErrand::faultOf(const Json& outcome) const {
    if (outcome.has("failure")) {
        return m_mask.text("The engine could not be started: " +
                           nodgate::describe(rpc::errorFromJson(outcome["failure"])));
    }
    if (const std::string& why = outcome["ended"].str(); !why.empty()) {
        return why == "time" ? "The engine gave no answer in time. Try again."
                             : "The engine printed more than 8 MiB. Ask for less.";
    }
    if (outcome["status"].integer() == 0) {
        return {};
    }
    return "The engine failed: " + elided(trimmed(excerptOf(outcome, "err", m_mask, false).text), 1000);
}

void ContainerErrand::requireAnswer(const Json& outcome) const {
    if (const std::string fault = faultOf(outcome); !fault.empty()) {
        throw refused(fault);
    }
}

bool ContainerErrand::isListed(const std::string& name) const {
    return m_services.judge.decide({ContainerCall{CallKind::Inspect, name}}).verdict == Verdict::Allow;
}

policy::Decision ContainerErrand::decision() const {
    return m_services.judge.decide({m_call});
}

void ContainerErrand::examine(const Next& next) {
    // The engine is not asked about a name that the policy lacks, so no answer tells whether it exists.
    if (m_call.kind == CallKind::List || !isListed(m_call.container)) {
        m_call.obstacle = m_call.kind == CallKind::List ? "" : "The policy has changed. Call again.";
        next();
        return;
    }
    visit("inspect", Json::object({{"words", Json::array({m_call.container})}}),
          [this, next](const Json& outcome) {
              recognise(outcome);
              m_call.links = Json::object();
              m_call.kind == CallKind::Exec ? traceLinks({}, 0, next) : next();
          });
}

void ContainerErrand::recognise(const Json& outcome) {
    const std::string fault = faultOf(outcome);
    if (!fault.empty() && toLower(printedTo(outcome, "err")).find("no such container") == std::string::npos) {
        m_call.obstacle = fault;
        return;
    }
    std::vector<gateway::Container> found =
        gateway::Container::listFrom(fault.empty() ? printedTo(outcome, "out") : "[]");
    // An engine also takes the start of an id for a name, which would lead past the policy's names.
    if (found.size() != 1 || found[0].name() != m_call.container || found[0].isNodgates()) {
        m_call.obstacle = "There is no container of this name. list_containers gives the names.";
    } else if (m_container && m_container->id() != found[0].id()) {
        m_call.obstacle = "Another container has taken this name since the call was allowed. Call again.";
    } else {
        m_container = std::move(found[0]);
        m_mask = m_container->masking(runMask());
        if (m_call.kind == CallKind::Exec) {
            const std::string& wanted = argument("workdir").str();
            m_call.workdir = wanted.empty() ? m_container->workdir() : wanted;
            m_call.obstacle = m_container->obstacleToCommands(outcome["guarded"].toStrings());
        }
    }
}

void ContainerErrand::traceLinks(std::set<std::string> traced, int round, const Next& next) {
    Json paths = Json::array();
    if (decision().verdict != Verdict::Deny) {
        for (const std::string& path : policy::pathsToTrace(m_services.judge.policy(), m_call)) {
            if (path.find('\0') == std::string::npos && traced.insert(path).second) {
                paths.push(path);
            }
        }
    }
    if (round == mostLinkRounds && !paths.items().empty()) {
        m_call.obstacle = "The command's paths lead through too many links. Give their real names.";
    }
    if (paths.items().empty() || !m_call.obstacle.empty()) {
        next();
        return;
    }
    visit("links", Json::object({{"words", paths}}), [this, traced, round, next](const Json& outcome) {
        const std::optional<Json> links = gateway::readLinks(printedTo(outcome, "out"));
        if (const std::string fault = faultOf(outcome); !links || !fault.empty()) {
            m_call.obstacle = "nodgate could not look at the command's paths, for which the container needs "
                              "/bin/sh. " +
                              fault;
        } else {
            for (const auto& [path, target] : links->members()) {
                m_call.links.set(path, target);
            }
        }
        traceLinks(traced, round + 1, next);
    });
}

rpc::Message ContainerErrand::describe() const {
    const policy::Decision decided = decision();
    const Concealer concealer =
        m_services.concealer(m_call.output ? std::span<const Finding>() : decided.findings);
    Json findings = Json::array();
    for (Finding finding : decided.findings) {
        finding.detail = m_mask.word(finding.detail);
        findings.push(finding.toJson());
    }
    std::vector<std::string> words = m_call.arguments;
    for (std::string& word : words) {
        word = m_mask.word(word);
    }
    // A secret that was found and that no word has lost lies in several of them.
    const std::string line = policy::commandText(words);
    const std::string command =
        words == m_call.arguments && !words.empty() ? concealer.payload(line) : concealer.text(line);
    const std::string name = concealer.text(m_call.container);
    const std::string id = m_container ? m_container->id() : "";
    const auto kind = static_cast<std::size_t>(m_call.kind);
    const std::array<std::string, 4> summaries{"List containers", "Inspect " + name,
                                               "Read the logs of " + name, "Run in " + name + ": " + command};
    const std::string body = m_call.output.value_or(command);
    const Json bound = Json::array(
        {kind, id, m_call.workdir, Json::strings(m_call.arguments), m_call.output ? Json(body) : Json()});
    rpc::Message message{Json::object(
        {{"kind", "container"},
         {"summary", m_call.output ? "Output of " + (name.empty() ? "the list" : name) : summaries.at(kind)},
         {"verdict", verdictName(decided.verdict)},
         {"rule", decided.rule},
         {"reason", m_mask.word(decided.reason)},
         {"findings", findings},
         {"host", name},
         {"container_id", id},
         {"operation", std::array{"list", "inspect", "logs", "exec"}.at(kind)},
         {"digest", sha256Hex(bound.dump())},
         {"body_size", body.size()}})};
    if (m_call.output) {
        message.head.set("direction", "in");
    } else if (m_call.kind == CallKind::Exec) {
        message.head.set("command", command).set("cwd", m_mask.word(m_call.workdir));
    }
    if (decided.verdict == Verdict::Ask) {
        message.head.set("also_asking", Json::strings(decided.alsoAsking));
        message.body = body.substr(0, Concealer::previewBytes);
    }
    return message;
}

void ContainerErrand::plead() {
    hear([this] { return describe(); },
         [this, generation = m_services.generation](const Json& verdict) {
             if (!verdict["allow"].boolean()) {
                 throw refused(verdict["refusal"].str());
             }
             const policy::Decision heard = decision();
             if (heard.verdict == Verdict::Allow && generation == m_services.generation) {
                 act(verdict);
                 return;
             }
             // While it waited, the container may have been replaced, or a link laid.
             examine([this, heard, verdict] {
                 const policy::Decision now = decision();
                 const bool same = now.verdict == heard.verdict && now.verdict != Verdict::Deny &&
                                   now.rule == heard.rule && now.alsoAsking == heard.alsoAsking;
                 same ? act(verdict) : plead();
             });
         });
}

void ContainerErrand::act(const Json& verdict) {
    if (m_call.kind == CallKind::List) {
        visit("list", Json::object(), [this](const Json& listing) { list(listing); });
    } else if (m_call.kind == CallKind::Inspect) {
        const Json details = m_container.value().details(m_mask);
        deliver(details, details.dump());
    } else if (m_call.kind == CallKind::Logs) {
        visit("logs",
              Json::object({{"lines", argument("lines").integer(200)}, {"seconds", argument("since")}}),
              [this](const Json& outcome) {
                  requireAnswer(Json(outcome).set("err", outcome["out"]).set("err_cut", outcome["out_cut"]));
                  const Excerpt log = excerptOf(outcome, "out", m_mask, true);
                  deliver(Json::object({{"text", log.text}, {"truncated", log.cut}}), log.text);
              });
    } else {
        const std::int64_t seconds = argument("timeout").integer();
        visit("exec",
              Json::object({{"words", Json::strings(m_call.arguments)},
                            {"workdir", m_call.workdir},
                            {"seconds", seconds > 0 ? seconds : 60},
                            {"request", verdict["request"]}}),
              [this](const Json& outcome) {
                  if (outcome.has("failure")) {
                      requireAnswer(outcome);
                  }
                  const Excerpt out = excerptOf(outcome, "out", m_mask, false);
                  const Excerpt err = excerptOf(outcome, "err", m_mask, false);
                  const std::string& ended = outcome["ended"].str();
                  deliver(Json::object({{"exit_code", ended.empty() ? outcome["status"] : Json()},
                                        {"stdout", out.text},
                                        {"stderr", err.text},
                                        {"truncated", out.cut || err.cut},
                                        {"timed_out", ended == "time"}}),
                          out.text + err.text, !ended.empty() || outcome["status"].integer() != 0);
              });
    }
}

void ContainerErrand::list(const Json& listing) {
    requireAnswer(listing);
    std::vector<std::string> ids;
    for (const std::string& line : split(printedTo(listing, "out"), '\n')) {
        // Docker gives a linked container further names.
        const std::vector<std::string> names = split(line.substr(line.find(' ') + 1), ',');
        if (std::ranges::any_of(names, [this](const std::string& name) { return isListed(name); })) {
            ids.push_back(line.substr(0, line.find(' ')));
        }
    }
    const bool more = ids.size() > mostListedContainers;
    ids.resize(std::min(ids.size(), mostListedContainers));
    if (ids.empty()) {
        finish(
            Json::object({{"containers", Json::array()}, {"truncated", false}, {"warnings", Json::array()}}));
        return;
    }
    visit("inspect", Json::object({{"words", Json::strings(ids)}}), [this, more](const Json& outcome) {
        // It fails for one that has gone meanwhile, and still prints the others.
        const std::string printed = printedTo(outcome, "out");
        if (!trimmed(printed).ends_with(']')) {
            requireAnswer(outcome);
        }
        Json shown = Json::array();
        for (const gateway::Container& each : gateway::Container::listFrom(printed)) {
            if (!each.isNodgates() && isListed(each.name())) {
                shown.push(each.summary(each.masking(runMask())));
            }
        }
        deliver(Json::object({{"containers", shown}, {"truncated", more}}), shown.dump());
    });
}

void ContainerErrand::deliver(const Json& result, const std::string& text, bool failed) {
    m_call.output = text;
    if (isPlainlyAllowed(decision())) {
        finish(Json(result).set("warnings", Json::array()), failed);
        return;
    }
    hear([this] { return describe(); },
         [this, result, failed](const Json& verdict) {
             if (!verdict["allow"].boolean()) {
                 throw refused("The call was made, and its output is withheld. " + verdict["refusal"].str());
             }
             finish(Json(result).set("warnings", describe().head["findings"]), failed);
         });
}

} // namespace nodgate::proxy
