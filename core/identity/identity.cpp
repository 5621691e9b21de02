#include "core/identity/identity.h"

#include "core/identity/certificate.h"

#include <algorithm>

namespace nodgate::identity {
namespace {

bool isAbout(const Json& statement, const Papers& papers, std::string_view user, std::string_view type) {
    return isStatement(statement, user, Purpose::Identity, type) && statement["key"].str() == papers.key();
}

trust::Tier ownTier(const Papers& papers, std::int64_t timeMs) {
    if (papers.voucher.isNull()) {
        return trust::Tier::Unverified;
    }
    return papers.voucher["certificate"]["expires_ms"].integer() > timeMs ? trust::Tier::Certified
                                                                          : trust::Tier::Verified;
}

} // namespace

bool Identity::revoked() const {
    return std::ranges::any_of(chain, [](const Papers& papers) { return !papers.revocation.isNull(); });
}

bool Identity::descendsFrom(std::string_view ancestor) const {
    return std::ranges::count(chain, ancestor, &Papers::key) > 0;
}

trust::Tier Identity::tier(std::int64_t timeMs) const {
    trust::Tier lowest = revoked() ? trust::Tier::Unverified : trust::Tier::Certified;
    for (const Papers& papers : chain) {
        lowest = std::min(lowest, ownTier(papers, timeMs));
    }
    return lowest;
}

Identity Identity::actingFor(const SigningKey& key) const {
    Identity other = *this;
    for (Papers& papers : other.chain) {
        for (Json* statement : {&papers.credential, &papers.voucher, &papers.revocation}) {
            if (user() != key.publicText() && (*statement)["signer"].str() == user()) {
                *statement = restated(key, Purpose::Identity, *statement);
            }
        }
    }
    return other;
}

std::string Identity::problem(std::string_view userKey) const {
    std::string_view signer = userKey;
    for (const Papers& papers : chain) {
        const std::string of = " of the identity " + papers.name();
        if (!isStatement(papers.credential, signer, Purpose::Identity, "identity")) {
            return "the credential" + of + " is not signed by the key above it";
        }
        if (!papers.voucher.isNull() && !isAbout(papers.voucher, papers, userKey, "voucher")) {
            return "the voucher" + of + " is not the user's for it";
        }
        if (!papers.revocation.isNull() && !isAbout(papers.revocation, papers, userKey, "revocation")) {
            return "the revocation" + of + " is not the user's for it";
        }
        if (const Json& certificate = papers.voucher["certificate"]; !certificate.isNull()) {
            if (std::string fault =
                    certificateProblem(certificate, certificate["signer"].str(), papers.key(), userKey);
                !fault.empty()) {
                return fault;
            }
        }
        signer = papers.key();
    }
    return {};
}

} // namespace nodgate::identity
