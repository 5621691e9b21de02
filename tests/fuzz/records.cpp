// Receipts that are read again, and the requests that they are made from.

#include "core/base/text.h"
#include "core/drafting/replay.h"
#include "core/drafting/suggest.h"
#include "core/grants/claim.h"
#include "core/telemetry/ocsf.h"
#include "core/telemetry/otlp.h"
#include "core/trust/conduct.h"
#include "core/webhooks/notice.h"
#include "core/workflow/briefing.h"
#include "core/workflow/progress.h"
#include "tests/fuzz/target.h"

namespace nodgate::fuzz {
namespace {

const policy::Policy& askingPolicy() {
    static const policy::Policy policy = policy::parse(R"(version: 1
network: {default: ask, rules: [{host: "*.a.test", verdict: ask}]}
commands: {rules: [{match: git push, verdict: ask}]}
tools: {default: ask}
sql: {default: ask}
edits: {default: ask}
)",
                                                       "policy.yaml");
    return policy;
}

FUZZ(
    claim,
    R"({"kind":"http","rule":"network.default","method":"POST","host":"a.test:443","url":"https://a.test/x","digest":"d",
"headers":[["Accept","*"]],"body_size":1,"findings":[{"id":"f","kind":"injection"}],"also_asking":["network.rules[0]"]})",
    R"({"kind":"http","rule":"network.default","method":"POST","host":"a.test:443","url":"https://a.test/r/git-receive-pack",
"operations":[{"kind":"git","name":"push","refs":["refs/heads/m"]},{"kind":"graphql","type":"query","fields":["f"]}]})",
    R"({"kind":"mcp","rule":"tools.default","operations":[{"kind":"tool","server":"s","name":"t"}]})",
    R"({"kind":"command","rule":"commands.rules[0]","matches":["git push"],"cwd":"/w","digest":"d"})",
    R"({"kind":"edit","rule":"edits.default","paths":["a","b: c"]})",
    R"({"kind":"sql","rule":"sql.default","url":"postgres://db/x","operations":[{"name":"drop"},{"name":"select"}]})") {
    const Json request = jsonOrNull(input);
    const grants::Claim claim = grants::claimOf(request, askingPolicy());
    for (const grants::Terms& offer : {claim.forRun, claim.lasting}) {
        if (offer.permits.empty()) {
            continue;
        }
        // A grant covers the request that it was made for, and no name adds a line to the rule on its card.
        for (const grants::Permit& need : claim.needs.permits) {
            expect(
                std::ranges::any_of(offer.permits, [&](const auto& permit) { return permit.covers(need); }));
        }
        expect(std::ranges::count(offer.rule(), '\n') <= std::ssize(offer.permits) && !offer.words().empty());
        expect(grants::Terms::fromJson(offer.toJson()) == offer);
    }
    return !claim.lasting.permits.empty();
}

FUZZ(
    receipts,
    R"({"seq":1,"run":"a1","time":"2030-01-02T03:04:05.678Z","kind":"start","detail":{"name":"n","runtime":"sandbox"}}
{"seq":2,"kind":"http","verdict":"ask","rule":"network.default","detail":{"request":1,"method":"POST","url":"https://a.test/r/x?q","findings":[{"id":"f","kind":"secret","severity":"high"}]}}
{"seq":3,"kind":"http","verdict":"allow","by":"user:me","detail":{"request":1,"waited_ms":5}}
{"seq":4,"kind":"result","detail":{"request":1,"decision":3,"status":200,"bytes":1,"ms":2}}
{"seq":5,"kind":"exit","detail":{"exit_code":1}})",
    R"({"kind":"command","verdict":"allow","by":"grant","detail":{"request":1,"command":"git push 'a b'","via":"exec"}}
{"kind":"edit","verdict":"allow","detail":{"request":2,"paths":["a/b","a/c*"]}}
{"kind":"edit","verdict":"deny","by":"policy","detail":{"request":3,"paths":["a/d"]}}
{"kind":"sql","verdict":"allow","detail":{"url":"postgres://db:5432/x","operations":[{"kind":"sql","name":"select"}]}})",
    R"({"kind":"mcp","verdict":"allow","detail":{"host":"s","operations":[{"kind":"tool","server":"s","name":"t"}]}}
{"kind":"http","verdict":"allow","by":"audit","detail":{"would":"deny","method":"POST","url":"https://a.test/r/git-receive-pack","operations":[{"kind":"git","name":"push","refs":["refs/heads/m"]}]}}
{"kind":"browser","verdict":"allow","detail":{"action":"upload","url":"blob:https://a.test/1"}}
{"kind":"container","verdict":"allow","detail":{"host":"db","operation":"exec","command":"cat x"}})") {
    drafting::History history;
    trust::Conduct conduct;
    telemetry::Entry entry{.span = {std::string(32, 'a'), std::string(16, 'b')}};
    for (const Input line : sections(input, "\n")) {
        conduct.noteReceipt(line);
        entry.earlier = std::exchange(entry.receipt, jsonOrNull(line));
        if (!entry.receipt.isObject()) {
            return false;
        }
        entry.start = entry.start ? entry.start : std::make_shared<const Json>(entry.receipt);
        history.add(entry.receipt);
        expect(Json::parse(telemetry::ocsfLines({entry}))["class_uid"].integer() > 0);
        const Json span = telemetry::spanOf(entry);
        expect(isHarmless(span["name"].str()) && telemetry::logRecordOf(entry).items().empty());
        const auto notice = webhooks::Notice::of(entry);
        expect(!notice || Json::parse(notice->body())["type"].str() == notice->type);
    }
    expect(conduct.points() >= 0 && conduct.points() < 100);
    // What is suggested can be saved, and opens nothing by default.
    const policy::Policy suggested = drafting::suggest(history, askingPolicy()).policy;
    const std::string text = policy::canonicalText(suggested);
    expect(policy::canonicalText(policy::parse(text, "policy.yaml")) == text);
    expect(suggested.network.fallback != Verdict::Allow);
    for (const drafting::Recorded& recorded : history.decisions()) {
        std::ignore = drafting::replay(recorded, askingPolicy(), suggested);
    }
    return !history.decisions().empty();
}

FUZZ(
    workflow_progress,
    R"({"kind":"start","detail":{"nodes":[{"name":"a","outputs":["o"]},{"name":"g","kind":"gate","needs":["a"],"inputs":[{"from":"a","output":"o"}]},{"name":"b","needs":["g"]}]}}
{"kind":"node.start","detail":{"node":"a","run":"a1"}}
{"kind":"node.end","detail":{"node":"a","state":"pending","retry":true}}
{"kind":"node.end","detail":{"node":"a","run":"a2","state":"succeeded","outputs":[{"name":"o","sha256":"1"}]}}
{"kind":"node.start","detail":{"node":"g"}}
{"kind":"node.end","detail":{"node":"g","state":"failed"}}
{"kind":"end"}
{"kind":"resume","detail":{"again":true}})") {
    workflow::Progress progress;
    for (const Input line : sections(input, "\n")) {
        const Json receipt = jsonOrNull(line);
        const Event event{.kind = receipt["kind"].str(), .detail = receipt["detail"]};
        // A name that the start does not list.
        if (!succeeds<std::out_of_range>([&] { progress.apply(event); })) {
            return false;
        }
        if (event.kind == "end" && !event.detail.has("node")) {
            for (const workflow::Progress::Node& node : progress.nodes()) {
                expect(node.state >= workflow::State::Succeeded);
            }
        }
    }
    expect(progress.toJson().items().size() == progress.nodes().size());
    return progress.names(workflow::State::Succeeded) == Seeds{"a"};
}

FUZZ(verdict, "\xEF\xBB\xBF Approved.\r\nIt is \x1B[1mfine.", "approve only if", "REJECT: no") {
    using Outcome = workflow::Review::Verdict;
    const workflow::Review review = workflow::Review::read(input);
    expect(isHarmless(review.reason));
    expect(review.verdict != Outcome::Approve || toLower(trimmed(cleanText(input))).starts_with("approve"));
    expect(workflow::Review::read("approve if "s.append(input)).verdict == Outcome::Unclear);
    expect(workflow::Review::read("reject"s.append(input)).verdict == Outcome::Reject);
    return review.verdict == Outcome::Approve;
}

} // namespace
} // namespace nodgate::fuzz
