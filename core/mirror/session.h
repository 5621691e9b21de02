#pragma once

#include "core/mirror/pairing.h"

/// Keeps local folders and their copies on an untrusted machine alike: docs/remote-files.md.
namespace nodgate::mirror {

/// The near end of a stream to serve(). After a throw it is spent, but each pairing's memory is sound.
class Session {
public:
    using Pairings = std::vector<Pairing*>;

    explicit Session(int stream, const Limits& limits = {});

    /// Sends what has changed here. Where the same path has changed far away, that stays, unless
    /// `overwrite` is set or it is the pairing's first push. It deletes only what it once copied.
    void push(const Pairings& pairings, bool overwrite = false);
    /// Brings back what has changed far away.
    void pull(const Pairings& pairings);

    /// Sentences about what was left out.
    std::vector<std::string> warnings() const;

private:
    struct Sent;
    struct Wanted;

    void select(Pairing& pairing);
    void expect(Tag tag);
    void askForListing(Pairing& pairing);
    Listing takeListing(Pairing& pairing);
    void warn(const std::string& sentence);
    void warnOfOverlong(const Listing& listing, const std::string& folder);

    void inherit(const Pairings& pairings);
    void adoptCopies(const Pairings& fresh, std::map<Pairing*, Listing>& local);
    void sendChanges(Pairing& pairing, const Entries& local, bool overwrite, std::vector<Sent>& sent);

    /// Whether the far files held still meanwhile.
    bool pullOnce(const Pairings& pairings);
    /// Without `all`, only the content of folders that have become something else.
    void applyDeletions(Pairing& pairing, const Entries& far, const Entries& local, bool all);
    bool fetch(const std::vector<Wanted>& wanted);
    void planFetches(Pairing& pairing, const Entries& far, const Entries& local, std::vector<Wanted>& wanted);
    bool takeFetched(const Wanted& wanted);
    bool hasRoom(const Pairing& pairing, std::uint64_t bytes, std::uint64_t names) const;
    void requireRoom(const Pairing& pairing, std::uint64_t bytes, std::uint64_t names) const;

    Limits m_limits;
    Wire m_wire;
    std::vector<const Pairing*> m_opened;
    const Pairing* m_selected = nullptr;
    std::set<std::string> m_warnings;
    bool m_moreWarnings = false;
};

/// For a record that does not answer what was asked.
Error outOfTurn();
/// The kind of `path` where it is listed, else of the nearest name above it that is.
Kind nearestKind(const Entries& entries, std::string path);
/// Whether the local entry `now` is what was agreed. If so, the memory learns its stamp.
bool isUntouched(Tree& tree, const std::string& path, const Entry& now, Agreed& agreed);

} // namespace nodgate::mirror
