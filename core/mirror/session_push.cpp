#include "core/mirror/session.h"
#include "core/mirror/source.h"

#include <ranges>

namespace nodgate::mirror {

struct Session::Sent {
    Pairing* pairing;
    std::string path;
    Version version; ///< As it is here; `Absent` for a deletion.
};

void Session::push(const Pairings& pairings, bool overwrite) {
    Pairings fresh;
    std::map<Pairing*, Listing> local;
    for (Pairing* pairing : pairings) {
        local[pairing] = pairing->tree.list(m_limits, [] {});
        warnOfOverlong(local[pairing], pairing->tree.show());
        if (!pairing->memory.seeded) {
            pairing->memory.paths.clear();
            fresh.push_back(pairing);
        }
    }
    adoptCopies(fresh, local);

    std::vector<Sent> sent;
    for (Pairing* pairing : pairings) {
        sendChanges(*pairing, local[pairing].entries, overwrite || !pairing->memory.seeded, sent);
    }
    m_wire.put(Tag::End).flush();
    std::optional<std::string> blocked;
    for (auto& [pairing, path, version] : sent) {
        const Tag tag = m_wire.tag();
        const bool deletion = version.entry.kind == Kind::Absent;
        if (tag == Tag::Done) {
            const std::uint64_t nearStamp = std::exchange(version.entry.stamp, takeEntry(m_wire).proof());
            if (deletion) {
                pairing->memory.paths.erase(path);
            } else {
                pairing->memory.paths[path] = {version, nearStamp};
            }
        } else if (tag != Tag::Skipped) {
            throw outOfTurn();
        } else if (!deletion && (overwrite || !pairing->memory.seeded)) {
            blocked = blocked.value_or(pairing->farName(path));
        } else {
            warn(pairing->tree.show(path) + " has changed on the far machine too, and stays as it is there.");
        }
    }
    expect(Tag::End);
    if (blocked) {
        throw refused("something on the far machine is in the way of " + *blocked,
                      "Move it away there, and try again.");
    }
    for (Pairing* pairing : fresh) {
        pairing->memory.seeded = true;
    }
}

/// Finds what the far machine has already, as in a cache that an earlier run filled.
void Session::adoptCopies(const Pairings& fresh, std::map<Pairing*, Listing>& local) {
    if (fresh.empty()) {
        return;
    }
    for (Pairing* pairing : fresh) {
        askForListing(*pairing);
    }
    m_wire.put(Tag::End).flush();
    std::vector<Sent> doubtful;
    for (Pairing* pairing : fresh) {
        const Entries& ours = local[pairing].entries;
        for (auto [path, theirs] : takeListing(*pairing).entries) {
            const auto here = ours.find(path);
            if (here == ours.end() || theirs.kind == Kind::Closed || !here->second.sameShape(theirs)) {
                continue;
            }
            // Archives give all their files one time, in whole seconds, so such a time proves nothing.
            const Entry& entry = here->second;
            if (!entry.hasContent() ||
                (entry.mtimeNs == theirs.mtimeNs && entry.mtimeNs % 1'000'000'000 != 0 && !entry.racy &&
                 !pairing->exact)) {
                theirs.stamp = theirs.proof();
                pairing->memory.paths[path] = {{theirs}, entry.stamp};
            } else {
                doubtful.push_back({pairing, path});
            }
        }
    }
    expect(Tag::End);
    if (doubtful.empty()) {
        return;
    }
    for (auto& [pairing, path, version] : doubtful) {
        if (Source source(pairing->tree, path); source.entry().hasContent()) {
            version.digest = source.digest([] {});
            version.entry = source.entry();
        }
        select(*pairing);
        m_wire.put(Tag::Get).putText(path).putText(version.digest).put(0);
    }
    m_wire.put(Tag::End).flush();
    for (auto& [pairing, path, version] : doubtful) {
        if (const Tag tag = m_wire.tag(); tag == Tag::Done) {
            const std::uint64_t nearStamp = version.entry.proof();
            version.entry.stamp = takeEntry(m_wire).proof();
            pairing->memory.paths[path] = {version, nearStamp};
        } else if (tag != Tag::Skipped && tag != Tag::Denied) {
            throw outOfTurn();
        }
    }
    expect(Tag::End);
}

void Session::sendChanges(Pairing& pairing, const Entries& local, bool overwrite, std::vector<Sent>& sent) {
    auto& agreed = pairing.memory.paths;
    const auto begin = [&](Tag tag, const std::string& path) {
        select(pairing);
        m_wire.put(tag).putText(path).put(overwrite ? 0 : 1);
        if (!overwrite) {
            const auto known = agreed.find(path);
            const Version expected = known == agreed.end() ? Version() : known->second.far;
            putEntry(m_wire, expected.entry);
            m_wire.putText(expected.digest);
        }
    };
    for (const auto& [path, known] : std::views::reverse(agreed)) {
        if (!local.contains(path) && nearestKind(local, path) != Kind::Closed) {
            begin(Tag::Remove, path);
            sent.push_back({&pairing, path});
        }
    }
    for (const auto& [path, entry] : local) {
        if (const auto known = agreed.find(path);
            known != agreed.end() && isUntouched(pairing.tree, path, entry, known->second)) {
            continue;
        }
        if (entry.kind == Kind::Folder) {
            begin(Tag::Put, path);
            putEntry(m_wire, entry);
            sent.push_back({&pairing, path, {entry}});
            continue;
        }
        Source source(pairing.tree, path);
        if (entry.kind == Kind::Closed || source.entry().kind == Kind::Closed) {
            warn(pairing.tree.show(path) + " cannot be read, so it was not copied to the far machine.");
        } else if (source.entry().size > m_limits.fileBytes) {
            throw refused(pairing.tree.show(path) + " is larger than " + sizeInWords(m_limits.fileBytes) +
                              ", which is the most that is mirrored",
                          "Move it out of the run's folders.");
        } else if (source.entry().hasContent()) {
            begin(Tag::Put, path);
            sent.push_back({&pairing, path, source.send(m_wire)});
        }
    }
}

} // namespace nodgate::mirror
