#include "app/daemon/planning/permissions.h"

#include "app/daemon/credentials/shared_login.h"
#include "app/daemon/environment.h"
#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/policy/ceiling.h"
#include "core/receipts/receipt.h"
#include "runtimes/runtime/runtime.h"

#include <unistd.h>

#include <algorithm>

namespace nodgate::server {
namespace {

constexpr std::size_t largestTrustFile = std::size_t{4} << 20;

/// The whole certificates in the files that tools are told of a company's CA by. The gate reads
/// SSL_CERT_FILE and the system's roots itself.
std::string rootsNamedIn(const runtime::Environment& environment, std::vector<std::string>& warnings) {
    constexpr std::string_view opening = "-----BEGIN CERTIFICATE-----";
    constexpr std::string_view closing = "-----END CERTIFICATE-----";
    std::vector<fs::path> taken{runtime::valueOf(environment, "SSL_CERT_FILE")};
    if (taken.front().empty()) {
        taken = {"/etc/ssl/certs/ca-certificates.crt"};
    }
    std::string roots;
    for (const char* name :
         {"NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO"}) {
        const fs::path file = runtime::valueOf(environment, name);
        std::error_code missing;
        if (file.empty() || std::ranges::any_of(taken, [&](const fs::path& each) {
                return fs::equivalent(each, file, missing);
            })) {
            continue;
        }
        taken.push_back(file);
        const bool readable = fs::is_regular_file(file, missing) && ::access(file.c_str(), R_OK) == 0 &&
                              fs::file_size(file, missing) <= largestTrustFile;
        const std::string text = readable ? cleanText(readFile(file, largestTrustFile)) : "";
        const std::size_t before = roots.size();
        for (std::size_t at = 0; (at = text.find(opening, at)) != std::string::npos;) {
            at += opening.size();
            const std::string lines = text.substr(at, text.find("-----", at) - at);
            const std::string der = fromBase64(replaced(replaced(lines, "\n", ""), " ", "")).value_or("");
            const auto byte = [&der](std::size_t index) { return static_cast<unsigned char>(der[index]); };
            if (der.size() > 4 && der.starts_with("\x30\x82") &&
                der.size() == 4U + byte(2) * 256U + byte(3)) {
                roots +=
                    join({std::string(opening), std::string(trimmed(lines)), std::string(closing), ""}, "\n");
            }
        }
        if (roots.size() == before) {
            warnings.push_back(
                join({name, "names no readable PEM certificate, so the gate goes without it."}, " "));
        }
    }
    return roots;
}

} // namespace

void Permissions::load(const Json& params, const runtime::Environment& environment,
                       std::optional<policy::Policy> inForce) {
    policyName = params["policy"].str().empty() ? "balanced" : params["policy"].str();
    const Json known = inForce ? params["policy_origin"] : Json();
    const std::string source = expandHome(policyName, environment);
    policyFolder = (known.isObject() ? known["folder"] : params["cwd"]).str();
    policy = inForce ? std::move(*inForce) : policy::load(source, policyFolder);
    fromPreset = known.isObject() ? known["on_preset"].boolean() : buildsOnPreset(source, policyFolder);
    if (params["audit"].boolean()) {
        policy.mode = policy::Mode::Audit;
    }
    readTrust(environment);
}

void Permissions::readTrust(const runtime::Environment& environment) {
    trust.clear();
    for (const std::string& file : policy.network.trust) {
        const std::string pem = cleanText(readFile(expandHome(file, environment), largestTrustFile));
        if (pem.find("-----BEGIN CERTIFICATE-----") == std::string::npos) {
            throw badInput("network.trust: " + file + " holds no certificate",
                           "Give a certificate in PEM form.");
        }
        trust += pem + "\n";
    }
}

std::vector<std::string> Permissions::takeEnvironment(const runtime::Environment& environment) {
    for (const policy::Secret& secret : policy.secrets) {
        bind(secret, runtime::valueOf(environment, secret.env), "environment");
    }
    std::vector<std::string> warnings;
    proxies = proxies::Proxies::from(environment, warnings);
    userTrust = rootsNamedIn(environment, warnings);
    return warnings;
}

void Permissions::bind(const policy::Secret& secret, std::string_view text, const std::string& source) {
    const std::string value(trimmed(text));
    if (std::ranges::any_of(value, [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; })) {
        throw cannotStart("the secret " + secret.env + " holds a line break or another control character",
                          "A secret travels in an HTTP header, so it must be one line.");
    }
    if (!value.empty()) {
        secrets.push_back({secret.env, "nodgate-placeholder-" + randomHex(16), value, secret.hosts,
                           secret.headers, source});
        secrets.back().agentsOwn = std::ranges::count(policy.secrets, secret.env, &policy::Secret::env) == 0;
    }
}

std::vector<std::string> Permissions::succeed(const Permissions& before,
                                              const runtime::Environment& environment) {
    std::vector<std::string> kept;
    for (const AgentHosts& hosts : before.admitted) {
        std::ranges::move(admit(hosts), std::back_inserter(kept));
    }
    policy::keepCeilings(policy, before.policy);
    std::ranges::move(obeyCeilings(environment), std::back_inserter(kept));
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
    if (adds(policy.inspect.canaries, before.policy.inspect.canaries)) {
        kept.emplace_back("A live run gets no new canaries.");
    }
    // A secret that is no longer listed goes to no host, and is still watched for.
    secrets = before.secrets;
    proxies = before.proxies;
    userTrust = before.userTrust;
    for (BoundSecret& bound : secrets) {
        const auto listed = std::ranges::find(policy.secrets, bound.env, &policy::Secret::env);
        if (listed != policy.secrets.end()) {
            bound.hosts = listed->hosts;
            bound.headers = listed->headers;
        } else if (std::ranges::count(before.policy.secrets, bound.env, &policy::Secret::env) > 0) {
            bound.hosts.clear();
        }
    }
    obeyCeilings(environment); // For the secrets that were taken over.
    policy.files = files;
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

std::vector<std::string> Permissions::secretValues() const {
    std::vector<std::string> values = proxies.secrets();
    for (const BoundSecret& secret : secrets) {
        const std::vector<std::string> all =
            secret.login ? secret.login->secrets() : std::vector{secret.value};
        values.insert(values.end(), all.begin(), all.end());
    }
    return values;
}

} // namespace nodgate::server
