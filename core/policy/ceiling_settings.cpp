// What a ceiling does to the settings that no verdict covers.

#include "core/base/error.h"
#include "core/policy/ceiling.h"
#include "core/policy/matching.h"

namespace nodgate::policy {
namespace {

using Texts = std::vector<std::string>;

bool coversHosts(const std::string& outer, const std::string& inner) {
    return hostMatches(outer, inner) && !(outer.starts_with("?.") && inner.starts_with("*."));
}

bool coversName(const std::string& outer, const std::string& inner) {
    return outer == inner || outer == "*";
}

/// Patterns for what both lists match. Two that only overlap give nothing.
Texts commonPart(const Texts& own, const Texts& above,
                 bool (*covers)(const std::string&, const std::string&)) {
    Texts both;
    for (const std::string& item : own) {
        if (std::ranges::any_of(above, [&](const std::string& outer) { return covers(outer, item); })) {
            both.push_back(item);
        } else {
            std::ranges::copy_if(above, std::back_inserter(both),
                                 [&](const std::string& inner) { return covers(item, inner); });
        }
    }
    makeSet(both);
    return both;
}

Secret secretUnder(const Policy& above, Secret secret, bool agentsOwn) {
    const auto listed = std::ranges::find(above.secrets, secret.env, &Secret::env);
    if (listed == above.secrets.end()) {
        std::erase_if(secret.hosts, [&](const std::string& host) {
            return !agentsOwn || !isProvider(above.network, host);
        });
        return secret;
    }
    secret.hosts = commonPart(secret.hosts, listed->hosts, coversHosts);
    if (!listed->headers.empty()) {
        secret.headers = secret.headers.empty() ? listed->headers
                                                : commonPart(secret.headers, listed->headers, coversName);
        secret.hosts = secret.headers.empty() ? Texts() : secret.hosts;
    }
    return secret;
}

std::string cutBy(const Ceiling& ceiling, const std::string& what) {
    return "The ceiling of " + ceiling.name + " " + what + ".";
}

class Narrowing {
public:
    Narrowing(Policy& policy, const Ceiling& ceiling, Texts& notes)
        : m_own(policy), m_ceiling(ceiling), m_above(*ceiling.rules), m_notes(notes) {}

    void run() {
        narrowNetwork();
        narrowSecrets();
        narrowInspection();
        narrowExemptions();
        std::ranges::copy(m_above.files.hide, std::back_inserter(m_own.files.hide));
        makeSet(m_own.files.hide);
        if (std::exchange(m_own.mode, Mode::Enforce) == Mode::Audit) {
            note("rules out audit mode, so the policy is enforced");
        }
        if (m_above.containers.names.empty() && !std::exchange(m_own.containers, {}).names.empty()) {
            note("lists no containers, so the container gateway is closed");
        }
        for (const auto threshold : {&Threat::narrow, &Threat::pause}) {
            if (const std::optional<int> above = m_above.threat.*threshold) {
                m_own.threat.*threshold = std::min(*above, (m_own.threat.*threshold).value_or(*above));
            }
        }
        m_own.identity = m_own.identity.with(m_above.identity);
    }

private:
    void note(const std::string& what) { m_notes.push_back(cutBy(m_ceiling, what)); }

    void cut(Texts& own, Texts left, const char* key) {
        makeSet(own);
        if (left != own) {
            note(std::string("does not list all of ") + key + ", so the run goes without the rest");
        }
        own = std::move(left);
    }

    void narrowNetwork() {
        Network& own = m_own.network;
        const Network& above = m_above.network;
        if (own.upstreamProxy && own.upstreamProxy != above.upstreamProxy) {
            throw badInput("the ceiling of " + m_ceiling.name +
                               " does not have the policy's network.upstream_proxy",
                           "Name the same proxy in both, or take it out of the policy.");
        }
        if (above.upstreamProxy && !own.upstreamProxy) {
            own.upstreamProxy = above.upstreamProxy;
            own.noProxy = above.noProxy;
        }
        cut(own.noProxy, commonPart(own.noProxy, above.noProxy, coversHosts), "network.no_proxy");
        cut(own.trust, commonPart(own.trust, above.trust, coversName), "network.trust");
        cut(own.providers, commonPart(own.providers, above.providers, coversHosts), "network.providers");
        const auto terms = [](const Limit& it) {
            return std::tie(it.host, it.perRun, it.requestsPerMinute, it.bytesSent, it.bytesReceived);
        };
        for (const Limit& limit : above.limits) {
            if (std::ranges::none_of(own.limits,
                                     [&](const Limit& each) { return terms(each) == terms(limit); })) {
                own.limits.emplace_back(limit).id =
                    join({std::string(ceilingPrefix), m_ceiling.name, ":", limit.id}, "");
            }
        }
    }

    void narrowSecrets() {
        for (Secret& secret : m_own.secrets) {
            const Secret before = std::exchange(secret, secretUnder(m_above, secret, false));
            if (secret.hosts != before.hosts && !secret.hosts.empty()) {
                note("allows the secret " + secret.env + " only for " + join(secret.hosts, ", "));
            }
        }
        std::erase_if(m_own.secrets, [](const Secret& secret) { return secret.hosts.empty(); });
    }

    void narrowInspection() {
        Inspect& own = m_own.inspect;
        const Inspect& above = m_ceiling.inspect;
        own.entropy = std::max(own.entropyMode(), above.entropyMode());
        own.secrets = std::max(own.secretsMode(), above.secretsMode());
        own.injection = std::max(own.injectionMode(), above.injectionMode());
        own.tools = std::max(own.toolsMode(), above.toolsMode());
        std::ranges::copy(above.canaries, std::back_inserter(own.canaries));
        makeSet(own.canaries);
    }

    void narrowExemptions() {
        std::vector<Exemption> left;
        for (const Exemption& own : m_own.inspect.exempt) {
            std::vector<Exemption> parts;
            bool whole = false;
            for (const Exemption& above : m_ceiling.inspect.exempt) {
                Exemption part{commonPart(own.hosts, above.hosts, coversHosts),
                               commonPart(own.findings, above.findings, coversName)};
                whole = whole || (part.hosts == own.hosts && part.findings == own.findings);
                if (!part.hosts.empty() && !part.findings.empty()) {
                    parts.push_back(std::move(part));
                }
            }
            if (!whole) {
                note("does not list all of inspect.exempt for " + join(own.hosts, ", ") +
                     ", so the rest is inspected");
            }
            std::ranges::copy(whole ? std::vector{own} : parts, std::back_inserter(left));
        }
        m_own.inspect.exempt = std::move(left);
    }

    Policy& m_own;
    const Ceiling& m_ceiling;
    const Policy& m_above;
    Texts& m_notes;
};

/// Adds to `left` what `allowed` shows of `path`. Returns whether that is all of it.
bool keepShown(const std::string& path, const Texts& allowed, const auto& place, Texts& left) {
    const fs::path real = place(path);
    if (std::ranges::any_of(allowed,
                            [&](const std::string& outer) { return isWithin(real, place(outer)); })) {
        left.push_back(path);
        return true;
    }
    std::ranges::copy_if(allowed, std::back_inserter(left),
                         [&](const std::string& inner) { return isWithin(place(inner), real); });
    return false;
}

} // namespace

std::vector<std::string> narrow(Policy& policy) {
    Texts notes;
    for (const Ceiling& ceiling : policy.ceilings) {
        Narrowing(policy, ceiling, notes).run();
    }
    return notes;
}

std::vector<std::string> narrowMounts(Policy& policy,
                                      const std::function<fs::path(const std::string&)>& place) {
    Texts notes;
    for (const Ceiling& ceiling : policy.ceilings) {
        const Files& above = ceiling.rules->files;
        Texts readable = above.read;
        std::ranges::copy(above.write, std::back_inserter(readable));
        Texts read;
        Texts write;
        for (const std::string& path : policy.files.write) {
            if (!keepShown(path, above.write, place, write)) {
                notes.push_back(cutBy(ceiling, "does not allow writing all of " + path));
                keepShown(path, above.read, place, read);
            }
        }
        for (const std::string& path : policy.files.read) {
            if (!keepShown(path, readable, place, read)) {
                notes.push_back(cutBy(ceiling, "does not allow reading all of " + path));
            }
        }
        makeSet(read);
        makeSet(write);
        policy.files.read = std::move(read);
        policy.files.write = std::move(write);
    }
    return notes;
}

Secret narrowed(const Policy& policy, Secret secret, bool agentsOwn) {
    for (const Ceiling& ceiling : policy.ceilings) {
        secret = secretUnder(*ceiling.rules, std::move(secret), agentsOwn);
    }
    return secret;
}

} // namespace nodgate::policy
