#pragma once

#include "core/base/paths.h"
#include "core/identity/identity.h"

namespace nodgate::identity {

/// The identities in nodgate's data folder. It keeps nothing in memory, so make one where it is
/// needed. Each acts for the user's current key, whichever key signed its papers.
/// Only the daemon writes. Names may have any letter case. Failures throw an Error.
class Registry {
public:
    explicit Registry(Paths paths) : m_paths(std::move(paths)) {}

    /// Throws where its papers are damaged or altered.
    std::optional<Identity> find(std::string_view name) const;
    /// Throws too where there is none.
    Identity get(std::string_view name) const;
    /// Throws too where it is revoked.
    Identity usable(std::string_view name) const;
    /// The same, but makes one that is missing.
    Identity ensure(std::string_view name) const;
    /// Sorted.
    std::vector<std::string> names() const;

    /// The private key, for the daemon alone. Give a worker only what its derive() makes.
    SigningKey keyOf(const Identity& identity) const;
    /// The same for the `identity` in a run's record. Throws where that is revoked or replaced.
    SigningKey keyOfRun(const Json& identity) const;

    /// `parent` is a name or empty; `ceiling` is a policy's canonical text or empty. The name of a
    /// revoked identity may be used again, and gets a new key.
    Identity create(std::string_view name, std::string_view parent, const std::string& ceiling) const;
    /// Makes it verified, or with a `certificate` certified.
    Identity vouch(std::string_view name, const std::string& by, const Json& certificate) const;
    Identity revoke(std::string_view name, const std::string& by, const std::string& reason) const;
    /// Copies each revocation that only an identity's papers hold, as earlier releases left them, to where
    /// older papers cannot undo it.
    void keepRevocations() const;

    /// The name in lower case. Throws a bad-input Error where it cannot be an identity's.
    static std::string checkedName(std::string_view name);
    /// Whom a run of this profile runs as unless told. A plain command has no profile.
    static std::string defaultName(std::string_view profile);

private:
    Paths m_paths;
};

} // namespace nodgate::identity
