// Making identities, vouching for them and revoking them.

#include "app/daemon/environment.h"
#include "app/daemon/methods/methods.h"
#include "app/daemon/planning/identities.h"
#include "core/base/clock.h"
#include "core/identity/certificate.h"

#include <algorithm>

namespace nodgate::server {
namespace {

identity::Registry registryOf(const Invocation& in) {
    return identity::Registry(in.supervisor.services().paths);
}

Json described(const Services& services, const identity::Identity& identity) {
    const identity::Papers& own = identity.chain.back();
    const trust::Tally tally = services.scores.tallyOf(own.key());
    Json ceilings = Json::array();
    for (const identity::Papers& papers : identity.chain) {
        if (!papers.ceiling.empty()) {
            ceilings.push(papers.name());
        }
    }
    return standingOf(services, identity)
        .set("parent", own.credential["parent"])
        .set("revoked", identity.revoked())
        .set("created_ms", own.credential["time_ms"])
        .set("ceiling", own.ceiling)
        .set("ceilings", ceilings)
        .set("conduct",
             Json::object({{"runs", tally.runs}, {"clean", tally.clean}, {"points", tally.points}}))
        .set("credential", own.credential)
        .set("voucher", own.voucher)
        .set("revocation", own.revocation)
        .set("problem", "");
}

void replyChanged(const Invocation& in, const identity::Identity& identity) {
    in.supervisor.services().observer.identitiesChanged();
    in.call.reply(described(in.supervisor.services(), identity));
}

void listIdentities(const Invocation& in) {
    const identity::Registry registry = registryOf(in);
    Json all = Json::array();
    for (const std::string& name : registry.names()) {
        try {
            all.push(described(in.supervisor.services(), registry.get(name)));
        } catch (const Error& error) {
            all.push(Json::object({{"name", name}, {"problem", describe(error)}}));
        }
    }
    in.call.reply(Json::object({{"identities", all}}));
}

void createIdentity(const Invocation& in) {
    in.requirePerson();
    std::string ceiling;
    if (const std::string& source = in.params["ceiling"].str(); !source.empty()) {
        const fs::path named = expandHome(source, environmentFromJson(in.params["env"]));
        ceiling = policy::canonicalText(policy::load(named.string(), in.params["cwd"].str()));
    }
    replyChanged(in, registryOf(in).create(in.params["name"].str(), in.params["parent"].str(), ceiling));
}

identity::PublicKey keyParam(const Invocation& in, const char* name) {
    const auto key = identity::PublicKey::parse(in.params[name].str());
    if (!key) {
        throw badInput(std::string("the ") + name + " is not a public key",
                       "Give ed25519: and 64 hex digits.");
    }
    return *key;
}

void certifyIdentity(const Invocation& in) {
    in.requirePerson();
    const std::int64_t days = in.params["days"].integer(90);
    if (days < 1 || days > identity::longestCertificateDays) {
        throw badInput("a certificate cannot last " + std::to_string(days) + " days",
                       "Give 1 to " + std::to_string(identity::longestCertificateDays) + ".");
    }
    const std::int64_t expires = nowMs() + days * 24 * 60 * 60 * 1000;
    in.call.reply(
        Json::object({{"certificate", identity::signCertificate(in.supervisor.services().keys.current(),
                                                                keyParam(in, "key"), expires)}}));
}

void acceptCertificate(const Invocation& in) {
    in.requirePerson();
    const identity::Registry registry = registryOf(in);
    const identity::Identity subject = registry.usable(in.params["name"].str());
    const Json& certificate = in.params["certificate"];
    if (const std::string fault = identity::certificateProblem(certificate, keyParam(in, "certifier").text(),
                                                               subject.key(), subject.user());
        !fault.empty()) {
        throw refused(fault, "Have another person run `nodgate identity certify " + subject.key() + "`.");
    }
    replyChanged(in, registry.vouch(subject.name(), in.connection.identity, certificate));
}

void revokeIdentity(const Invocation& in) {
    in.requirePerson();
    const identity::Identity gone =
        registryOf(in).revoke(in.params["name"].str(), in.connection.identity, in.params["reason"].str());
    for (const auto& run : in.supervisor.runs()) {
        const Json& own = run->record()["identity"];
        if (own["key"].str() == gone.key() ||
            std::ranges::count(own["above"].items(), Json(gone.key())) > 0) {
            run->stop(in.connection.identity, "Stopped because the identity " + gone.name() + " was revoked");
        }
    }
    replyChanged(in, gone);
}

} // namespace

MethodTable identityMethods() {
    using In = const Invocation&;
    return {{"identity.list", listIdentities},
            {"identity.get",
             [](In in) {
                 in.call.reply(
                     described(in.supervisor.services(), registryOf(in).get(in.params["name"].str())));
             }},
            {"identity.create", createIdentity},
            {"identity.verify",
             [](In in) {
                 in.requirePerson();
                 replyChanged(in, registryOf(in).vouch(in.params["name"].str(), in.connection.identity, {}));
             }},
            {"identity.certify", certifyIdentity},
            {"identity.accept", acceptCertificate},
            {"identity.revoke", revokeIdentity}};
}

} // namespace nodgate::server
