// What far machines, their services and their providers say, and how users name them.

#include "app/browser/urls.h"
#include "core/base/text.h"
#include "core/workspace/source.h"
#include "runtimes/browser/address.h"
#include "runtimes/hosted/connect.h"
#include "runtimes/kube/failures.h"
#include "runtimes/kube/limits.h"
#include "runtimes/kube/network.h"
#include "runtimes/kube/startup.h"
#include "runtimes/ssh/failure.h"
#include "runtimes/tether/tether.h"
#include "tests/fuzz/target.h"

#include <sys/socket.h>

namespace nodgate::fuzz {
namespace {

constexpr const char* accountKey = "key-Zq81mWx4";

const hosted::Account& hostedAccount() {
    static const hosted::Account account = [] {
        hosted::Account made({"Service", "FUZZ_KEY", "FUZZ_URL", "template"}, "https://a.test");
        made.conceal(accountKey);
        return made;
    }();
    return account;
}

FUZZ(connect,
     hosted::enveloped(R"({"event":{"start":{"pid":7}}})") +
         hosted::enveloped(R"({"event":{"data":{"stdout":"aGk="}}})") +
         hosted::enveloped(R"({"event":{"end":{"exitCode":1}}})") + "\2\0\0\0\2{}"s,
     "\2" + hosted::enveloped(R"({"error":{"message":"bad key-\u005Aq81mWx4"}})").substr(1)) {
    return sameInPieces(input, [](const Pieces& pieces) {
               hosted::ConnectReader reader(hostedAccount());
               std::string output;
               const auto take = [&output](const Json& event) {
                   output += hosted::outputIn(event);
                   return !event.has("end");
               };
               try {
                   std::ignore =
                       std::ranges::all_of(pieces, [&](Input piece) { return reader.feed(piece, take); });
               } catch (const Error& error) {
                   expect(describe(error).find(accountKey) == Input::npos);
                   output += error.what();
               }
               return output;
           }) == "hi";
}

std::string tetherStream() {
    tether::Framer framer;
    std::string stream;
    for (const tether::Frame& frame : {tether::Frame{tether::Kind::Credit, "65536"},
                                       {tether::Kind::Output, "hello"},
                                       {tether::Kind::Output, ""},
                                       {tether::Kind::Status, "0"}}) {
        stream += framer.encode(frame);
    }
    return stream;
}

FUZZ(tether, tetherStream()) {
    const std::string taken = sameInPieces(input, [](const Pieces& pieces) {
        tether::Framer framer;
        std::string held;
        std::string written;
        succeeds([&] {
            for (const Input piece : pieces) {
                Input rest = held += piece;
                while (const auto frame = framer.decode(rest)) {
                    written += framer.encode(*frame);
                }
                held.erase(0, held.size() - rest.size());
            }
        });
        return written;
    });
    expect(input.starts_with(taken));

    // The same through the home end, after a login's noise and up to the end of the line.
    const auto [own, peer] = socketPair();
    writeAll(peer.get(), "motd\r\n"s.append(tether::greeting).append(input));
    ::shutdown(peer.get(), SHUT_WR);
    tether::Tether home(tether::Tether::End::Home, own.get(), own.get());
    bool ended = false;
    succeeds([&] {
        for (;;) {
            if (const auto frame = home.step()) {
                expect(Input("wsxq").find(static_cast<char>(frame->kind)) != Input::npos &&
                       taken.find(frame->payload) != Input::npos);
                ended = ended || frame->kind == tether::Kind::Status;
            }
        }
    });
    return ended;
}

FUZZ(
    provider,
    R"({"version":1,"handle":"h","folder":"/a/b","cache":"/c","isolation":"shared","warnings":["w\u001b"],
"network":{"enforced":true,"detail":"d"},"resources":{}})",
    R"({"version":1,"image":"i","cpus":1.5,"memory_bytes":1e9,"ttl_seconds":60,"snapshot":"s","folders":["/w"]})",
    R"({"checks":[{"name":"n","title":"t","ok":false,"detail":"d\n","remedy":"r"}]})") {
    const Json message = jsonOrNull(input);
    if (const auto order = attempt([&] { return provider::Order::fromJson(message); })) {
        expect(provider::Order::fromJson(order->toJson()).toJson() == order->toJson());
        expect(order->cpus >= 0 && order->memoryBytes >= 0 && order->ttlSeconds >= 0);
    }
    if (const auto checks = attempt([&] { return provider::checksFromJson(message); })) {
        for (const provider::Check& check : *checks) {
            expect(isHarmless(check.name + check.title + check.detail + check.remedy));
        }
    }
    const auto machine = attempt([&] { return provider::Machine::fromJson(message); });
    if (machine) {
        expect(isHarmless(machine->handle + machine->folder + machine->cache + machine->network.detail +
                          machine->resources.detail + join(machine->warnings, "")));
        expect(machine->folder.starts_with('/') && (machine->folder + "/").find("/../") == Input::npos);
        expect(machine->network.enforced == (message["network"]["enforced"] == Json(true)));
    }
    return machine.has_value();
}

FUZZ(
    kube,
    R"({"pod":{"metadata":{"labels":{"a":"b"}},"status":{"phase":"Running"}},"policies":[{"metadata":{"name":"p"},
"spec":{"policyTypes":["Egress"],"egress":[{}],"podSelector":{"matchLabels":{"a":"b"},
"matchExpressions":[{"key":"a","operator":"NotIn","values":["c"]},{"key":"d","operator":"DoesNotExist"}]}}}]})",
    R"({"pod":{"spec":{"nodeName":"n"},"status":{"phase":"Pending","conditions":[{"type":"PodScheduled","message":"m"}]}},
"events":[{"reason":"FailedMount","message":"m"},{"reason":"Nominated"}]})",
    R"({"pod":{"status":{"phase":"Failed","initContainerStatuses":[{"state":{"waiting":{"reason":"ErrImagePull"}}}],
"containerStatuses":[{"image":"i","state":{"terminated":{"reason":"OOMKilled","exitCode":137}}}]}}})") {
    const Json answers = jsonOrNull(input);
    const Json& pod = answers["pod"];
    const auto startedAfter = [&](int seconds) {
        return attempt([&] { return kube::hasStarted(pod, answers["events"], seconds); });
    };
    // No answer keeps a start waiting for ever, and a pod that has ended has not started.
    expect(startedAfter(kube::longestStartSeconds) != false);
    const bool started = startedAfter(0).value_or(false);
    expect(!kube::whyEnded(pod) || !started);
    // No other policy hides one that opens every pod.
    static const Json open =
        Json::parse(R"({"metadata":{"name":"open"},"spec":{"policyTypes":["Egress"],"egress":[{}]}})");
    const std::vector<std::string> names = kube::openings(Json(answers["policies"]).push(open), pod);
    expect(!names.empty() && names.back() == "open");
    return started;
}

/// What a service, kubectl or ssh says when it fails, and what a pod's cgroup shows.
FUZZ(far_words, "1073741824 200000 100000 ", R"({"message":"quota of key-Zq81mWx4\nreached"})",
     "E0102 03:04:05.6 1 a.go:7] x\nWarning: y\nError from server (Forbidden): pods is forbidden: User z",
     "banner\r\nme@a.test: Permission denied (publickey).\r\n") {
    const Error errors[] = {hostedAccount().failure("start", {400, std::string(input), jsonOrNull(input)}),
                            kube::explain({"context", "space"}, input),
                            ssh::explainFailure({.host = "a.test"},
                                                {.status = ssh::sshFailed, .noise = std::string(input)},
                                                false)};
    expect(describe(errors[0]).find(accountKey) == Input::npos);
    for (const Error& error : errors) {
        const Input cause = error.what();
        expect(!error.remedy().empty() && cause.size() < 1000 && cause.find('\n') == Input::npos);
    }
    const bool held = kube::judgeLimits({.cpus = 2, .memoryBytes = 1 << 30}, input).enforced;
    expect(!held || parseInteger(split(trimmed(input), ' ').front()).value() <= 1 << 30);
    return held;
}

FUZZ(far_address, "K8S://arn:a/b/space-1", "ssh://me@[::1]:22/", "wss://u:p@A.test:9/x?key=k#f",
     "https://a.test:8443/v1/../a%20b?c", "blob:https://u@a.test/1", "git@a.test:r.git") {
    const std::string text(input);
    if (const auto address = attempt([input] { return runtime::BrowserAddress::parse(input); })) {
        expect(address->url.target.starts_with('/') && isHarmless(address->url.target + address->login));
    }
    if (const auto address = attempt([&] { return hosted::Address::parse(text, "it"); })) {
        // Both go into the head of a request.
        expect(address->target.starts_with('/') &&
               (address->host + address->target).find_first_of(" \r\n") == Input::npos);
    }
    const std::string host = browser::hostOf(input);
    expect(host.empty() || canonicalHost(host) == host);
    // Whatever a password holds, none of it stays.
    expect(workspace::withoutCredentials("https://me:" + text + "@a.test/r") == "https://a.test/r");
    expect(workspace::withoutCredentials(text).size() <= text.size());
    expect(text.find_first_of("/#") != Input::npos ||
           browser::asSent("https://me:" + text + "@a.test/") == "https://a.test/");

    const auto target = attempt([input] { return provider::Target::parse(input); });
    if (!target) {
        return false;
    }
    expect(provider::Target::parse(target->text()).text() == target->text() && isHarmless(target->text()));
    expect(!target->place.starts_with('-') && target->scheme.find('/') == Input::npos);
    if (const auto place = attempt([&] { return kube::Place::of(*target); })) {
        expect(place->context + "/" + place->space == target->place &&
               hosted::escaped(place->space) == place->space);
    }
    if (const auto place = attempt([&] { return ssh::Destination::parse(target->place); })) {
        expect(place->words().back() == place->host && hosted::isToken(join(place->words(), "")));
    }
    return true;
}

} // namespace
} // namespace nodgate::fuzz
