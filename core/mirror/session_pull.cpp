#include "core/mirror/session.h"
#include "core/mirror/writing.h"

#include <sys/statvfs.h>

#include <ranges>

namespace nodgate::mirror {
namespace {

/// A file that is read after the listing may name one that the listing lacks, as a branch names a commit.
/// So a pull goes on until the files hold still, or this often.
constexpr int mostPasses = 3;
/// A file may grow by this much between the listing and its reading; past that it waits for the next pass.
constexpr std::uint64_t mostGrowth = std::uint64_t{64} << 20;
constexpr std::uint64_t blockBytes = 4096;
constexpr std::uint64_t spareInodes = 1000;

std::uint64_t largestFile(const Pairing& pairing, const Limits& limits) {
    return pairing.tree.lone() ? std::min(limits.fileBytes, maxLoneFileBytes) : limits.fileBytes;
}

std::string unreadableThere(const Pairing& pairing, const std::string& path) {
    return pairing.farName(path) + " cannot be read on the far machine, so it was not copied back.";
}

std::string blockedHere(const Pairing& pairing, const std::string& path) {
    return "Something is in the way of " + pairing.tree.show(path) + ", so it was not copied back.";
}

/// Whether a local entry is kept where nothing tells which side has changed.
bool outranks(const Entry& here, const Entry& far) {
    return here.kind != Kind::Absent && (here.kind != far.kind || here.mtimeNs >= far.mtimeNs);
}

} // namespace

struct Session::Wanted {
    Pairing* pairing;
    std::string path;
    Entry listed;
    std::string digest; ///< Of the agreed content, where the far file may still have that.

    /// Content must be smaller than this.
    std::uint64_t bound(const Limits& limits) const {
        return std::min(listed.size + mostGrowth, largestFile(*pairing, limits)) + 1;
    }
};

void Session::inherit(const Pairings& pairings) {
    Pairings unknown;
    std::map<Pairing*, Listing> local;
    for (Pairing* pairing : pairings) {
        if (pairing->inherited && !std::exchange(pairing->memory.seeded, true)) {
            local[pairing] = pairing->tree.list(m_limits, [] {});
            unknown.push_back(pairing);
        }
    }
    adoptCopies(unknown, local);
}

void Session::pull(const Pairings& pairings) {
    inherit(pairings);
    for (const Pairing* pairing : pairings) {
        if (!pairing->memory.seeded) {
            throw refused(pairing->tree.show() +
                          " was never copied to the far machine, so nothing can come back");
        }
    }
    for (int pass = 0; pass < mostPasses && !pairings.empty() && !pullOnce(pairings); ++pass) {
    }
}

bool Session::pullOnce(const Pairings& pairings) {
    for (Pairing* pairing : pairings) {
        askForListing(*pairing);
    }
    m_wire.put(Tag::End).flush();
    std::vector<Wanted> wanted;
    std::map<Pairing*, std::pair<Listing, Listing>> listings;
    for (Pairing* pairing : pairings) {
        pairing->tree.forgetPlace();
        // No limit may keep a pull from deleting what made the copy too large.
        const Limits none{.names = UINT64_MAX, .pathBytes = UINT64_MAX, .totalBytes = UINT64_MAX};
        auto& [far, local] = listings[pairing];
        local = pairing->exact ? pairing->tree.list(none, [] {}) : Listing();
        far = takeListing(*pairing);
        warnOfOverlong(far, pairing->far);
        applyDeletions(*pairing, far.entries, local.entries, false);
        planFetches(*pairing, far.entries, local.entries, wanted);
    }
    expect(Tag::End);
    const bool still = wanted.empty() || fetch(wanted);
    // Last, so that a file which was moved is never missing under both its names.
    for (const auto& [pairing, listed] : listings) {
        applyDeletions(*pairing, listed.first.entries, listed.second.entries, true);
    }
    return still;
}

bool Session::fetch(const std::vector<Wanted>& wanted) {
    for (const Wanted& each : wanted) {
        select(*each.pairing);
        m_wire.put(Tag::Get).putText(each.path).putText(each.digest).put(each.bound(m_limits));
    }
    m_wire.put(Tag::End).flush();
    bool still = true;
    std::map<const Pairing*, std::uint64_t> taken;
    for (const Wanted& each : wanted) {
        still = takeFetched(each) && still;
        const auto agreed = each.pairing->memory.paths.find(each.path);
        taken[each.pairing] += agreed == each.pairing->memory.paths.end() ? 0 : agreed->second.far.entry.size;
        if (taken[each.pairing] > m_limits.totalBytes) {
            throw refused(each.pairing->far.string() + " on the far machine has grown past " +
                              sizeInWords(m_limits.totalBytes) + ", which is the most that is mirrored",
                          "Delete generated files there.");
        }
    }
    expect(Tag::End);
    return still;
}

void Session::applyDeletions(Pairing& pairing, const Entries& far, const Entries& local, bool all) {
    Tree& tree = pairing.tree;
    const auto deleted = [&](const std::string& path) {
        if (tree.lone() || far.contains(path)) {
            return false;
        }
        const Kind above = nearestKind(far, path);
        return above != Kind::Closed && (all || above != Kind::Folder);
    };
    for (const auto& [path, entry] : std::views::reverse(local)) {
        if (deleted(path)) {
            removeEntry(tree, path);
        }
    }
    auto& agreed = pairing.memory.paths;
    for (auto at = agreed.end(); at != agreed.begin();) {
        const std::string& path = (--at)->first;
        if (deleted(path)) {
            if (!pairing.exact && isUntouched(tree, path, tree.look(path), at->second)) {
                removeEntry(tree, path);
            }
            at = agreed.erase(at);
        }
    }
    tree.forgetPlace();
}

void Session::planFetches(Pairing& pairing, const Entries& far, const Entries& local,
                          std::vector<Wanted>& wanted) {
    std::vector<const Entries::value_type*> folders;
    std::uint64_t bytes = 0;
    std::uint64_t names = 0;
    for (const auto& listed : far) {
        const auto& [path, entry] = listed;
        if (entry.kind == Kind::Closed) {
            warn(unreadableThere(pairing, path));
            continue;
        }
        if (entry.size > largestFile(pairing, m_limits)) {
            warn(pairing.farName(path) + " is larger than " + sizeInWords(largestFile(pairing, m_limits)) +
                 ", so it was not copied back.");
            continue;
        }
        const auto known = pairing.memory.paths.find(path);
        if (known == pairing.memory.paths.end() && pairing.inherited && !pairing.exact &&
            outranks(pairing.tree.look(path), entry)) {
            warn(pairing.tree.show(path) + " stays as it is here, since the far machine's is no newer.");
            continue;
        }
        bool alike = known != pairing.memory.paths.end() && entry.sameShape(known->second.far.entry);
        if (alike && pairing.exact) {
            const auto here = local.find(path);
            alike = here != local.end() && isUntouched(pairing.tree, path, here->second, known->second);
        }
        if (alike && (entry.kind == Kind::Folder || entry.stamp == known->second.far.entry.stamp)) {
            continue;
        }
        if (entry.kind == Kind::Folder) {
            folders.push_back(&listed);
        } else {
            wanted.push_back({&pairing, path, entry, alike ? known->second.far.digest : ""});
        }
        if (!alike) {
            // Of a file that is replaced, only the growth stays.
            const std::uint64_t before =
                known == pairing.memory.paths.end() ? 0 : known->second.far.entry.size;
            bytes += entry.size - std::min(entry.size, before) + blockBytes;
            ++names;
        }
    }
    if (names > 0 && !hasRoom(pairing, bytes, names)) {
        applyDeletions(pairing, far, local, true);
        requireRoom(pairing, bytes, names);
    }
    for (const auto* listed : folders) {
        const auto& [path, entry] = *listed;
        if (makeFolder(pairing.tree, path, entry.mode, true)) {
            pairing.memory.paths[path] = {{{.kind = Kind::Folder, .mode = entry.mode}}};
        } else {
            warn(blockedHere(pairing, path));
        }
    }
}

bool Session::takeFetched(const Wanted& wanted) {
    Pairing& pairing = *wanted.pairing;
    Tree& tree = pairing.tree;
    const std::string& path = wanted.path;
    const Tag tag = m_wire.tag();
    if (tag == Tag::Skipped) {
        return false;
    }
    if (tag == Tag::Denied) {
        warn(unreadableThere(pairing, path));
        return true;
    }
    if (tag == Tag::Done && !wanted.digest.empty()) {
        const Entry entry = takeEntry(m_wire);
        Agreed& agreed = pairing.memory.paths.at(path);
        if (!entry.sameShape(agreed.far.entry)) {
            return false;
        }
        if (entry.mtimeNs != agreed.far.entry.mtimeNs && isUntouched(tree, path, tree.look(path), agreed)) {
            agreed.nearStamp = setTime(tree, path, entry.mtimeNs).proof();
        }
        agreed.far.entry = entry;
        agreed.far.entry.stamp = entry.proof();
        return true;
    }
    if (tag != Tag::Entry) {
        throw outOfTurn();
    }
    const Entry entry = takeEntry(m_wire);
    if (entry.size >= wanted.bound(m_limits)) {
        throw malformed("a larger file than was asked for");
    }
    requireRoom(pairing, entry.size + blockBytes, 1);
    Arrival arrival(tree, path, entry, m_wire, true, tree.lone());
    if (const auto written = arrival.commit(pairing.exact ? Replace::Anything : Replace::Gently)) {
        pairing.memory.paths[path] = {arrival.version(), written->proof()};
    } else {
        warn(blockedHere(pairing, path));
    }
    return !wanted.listed.racy && arrival.version().entry.stamp == wanted.listed.stamp;
}

bool Session::hasRoom(const Pairing& pairing, std::uint64_t bytes, std::uint64_t names) const {
    struct statvfs disk {};
    if (::fstatvfs(pairing.tree.top(), &disk) != 0) {
        throw systemError("cannot tell how much room there is for " + pairing.tree.show());
    }
    // A file system that counts no blocks or inodes has no such limit.
    return (disk.f_blocks == 0 || disk.f_bavail * disk.f_frsize >= bytes + m_limits.spareBytes) &&
           (disk.f_files == 0 || disk.f_favail >= names + spareInodes);
}

void Session::requireRoom(const Pairing& pairing, std::uint64_t bytes, std::uint64_t names) const {
    if (!hasRoom(pairing, bytes, names)) {
        throw refused("the far machine's changes would fill the disk of " + pairing.tree.show(),
                      "Free some disk space here, or delete generated files there.");
    }
}

} // namespace nodgate::mirror
