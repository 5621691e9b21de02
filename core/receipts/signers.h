#pragma once

#include "core/base/paths.h"
#include "core/receipts/keyring.h"

namespace nodgate::receipts {

/// Whose signatures count for one use, by name: the user's own keys, and those that the user has added.
/// Keys are public keys as text.
class Signers {
public:
    /// `own` is a Keyring's listing. `added` is what added() gave.
    explicit Signers(Json own = {}, Json::Array added = {})
        : m_own(std::move(own)), m_added(std::move(added)) {}

    /// `[{key, name}]` of all that count, the user's own first.
    Json all() const;
    /// Nothing for a key that does not count.
    std::optional<std::string> nameOf(std::string_view key) const;
    /// Its `state` in the user's keyring; empty for another person's key.
    std::string ownState(std::string_view key) const;

    const Json::Array& added() const { return m_added; }
    /// A key that is there gets the new name.
    void add(std::string_view key, const std::string& name);
    /// A name removes every key that has it. `lister` is the command that lists them.
    void remove(std::string_view keyOrName, std::string_view lister);

private:
    Json m_own;
    Json::Array m_added;
};

/// A file `{version: 1, signers: [{key, name}], ...}`; null where it is missing.
Json readSignersFile(const fs::path& file);
/// `others` holds the file's further members.
void writeSignersFile(const fs::path& file, const Signers& signers, const Json& others = {});

/// The signers whose evidence the user trusts, from nodgate's folder. Reading makes and changes nothing.
Signers evidenceSigners(const Paths& paths);
void saveEvidenceSigners(const Paths& paths, const Signers& signers);

/// Reads a list that people write: a key a line, each perhaps followed by a name, with # comments.
/// Throws a bad-input Error that names the line, and for a list with no key.
Signers readSignerList(const fs::path& file);

} // namespace nodgate::receipts
