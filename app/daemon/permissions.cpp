#include "app/daemon/permissions.h"

#include "app/daemon/program.h"
#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/receipts/receipt.h"
#include "runtimes/runtime/runtime.h"

#include <algorithm>

namespace nodgate::server {
namespace {

constexpr std::size_t largestTrustFile = std::size_t{4} << 20;

} // namespace

void Permissions::load(const Json& params, const runtime::Environment& environment,
                       std::optional<policy::Policy> inForce) {
    policyName = params["policy"].str().empty() ? "balanced" : params["policy"].str();
    policy = inForce ? std::move(*inForce)
                     : policy::load(expandHome(policyName, environment).string(), params["cwd"].str());
    fromPreset = buildsOnPreset(expandHome(policyName, environment), params["cwd"].str());
    if (params["audit"].boolean()) {
        policy.mode = policy::Mode::Audit;
    }
    for (const std::string& file : policy.network.trust) {
        const std::string pem = cleanText(readFile(expandHome(file, environment), largestTrustFile));
        if (pem.find("-----BEGIN CERTIFICATE-----") == std::string::npos) {
            throw badInput("network.trust: " + file + " holds no certificate",
                           "Give a certificate in PEM form.");
        }
        trust += pem + "\n";
    }
}

void Permissions::bindSecrets(const runtime::Environment& environment) {
    for (const policy::Secret& secret : policy.secrets) {
        const std::string value(trimmed(runtime::valueOf(environment, secret.env)));
        if (value.empty() && !secret.optional) {
            throw cannotStart("the policy needs the secret " + secret.env + ", which is not set",
                              "Export it where you start nodgate, or mark it `optional: true`.");
        }
        if (std::ranges::any_of(value, [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; })) {
            throw cannotStart("the secret " + secret.env + " holds a line break or another control character",
                              "A secret travels in an HTTP header, so it must be one line.");
        }
        if (!value.empty()) {
            secrets.push_back({secret.env, "nodgate-placeholder-" + randomHex(16), value, secret.hosts});
        }
    }
}

std::vector<std::string> Permissions::succeed(const Permissions& before) {
    std::vector<std::string> kept;
    for (const AgentHosts& hosts : before.admitted) {
        std::ranges::move(admit(hosts), std::back_inserter(kept));
    }
    const policy::Files& files = before.policy.files;
    const auto adds = [](const std::vector<std::string>& now, const std::vector<std::string>& then) {
        return std::ranges::any_of(
            now, [&then](const std::string& item) { return std::ranges::count(then, item) == 0; });
    };
    if (adds(policy.files.hide, files.hide)) {
        throw refused(
            "the new policy hides files that the agent has been given already, so it was not applied",
            "Take them out of files.hide, or start a new run.");
    }
    if (policy.files.read != files.read || policy.files.write != files.write ||
        policy.files.hide != files.hide) {
        kept.emplace_back("A live run keeps the files section that it started with.");
    }
    policy.files = files;
    if (adds(policy.inspect.canaries, before.policy.inspect.canaries)) {
        kept.emplace_back("A live run gets no new canaries.");
    }
    // A secret that is no longer listed goes to no host, and is still watched for.
    secrets = before.secrets;
    for (BoundSecret& bound : secrets) {
        const auto listed = std::ranges::find(policy.secrets, bound.env, &policy::Secret::env);
        bound.hosts = listed != policy.secrets.end() ? listed->hosts : std::vector<std::string>();
    }
    for (const policy::Secret& secret : policy.secrets) {
        if (!secret.optional && std::ranges::count(secrets, secret.env, &BoundSecret::env) == 0) {
            kept.push_back("A live run cannot be given the new secret " + secret.env + ".");
        }
    }
    return kept;
}

policy::Policy storedPolicy(store::Store& store, const Json& record) {
    const std::string name = receipts::policyName(record["policy_version"].str());
    return policy::parse(store.file(record["id"].str(), name), name);
}

Masker Permissions::masker() const {
    std::vector<std::string> values(secrets.size());
    std::ranges::transform(secrets, values.begin(), &BoundSecret::value);
    return Masker(values);
}

} // namespace nodgate::server
