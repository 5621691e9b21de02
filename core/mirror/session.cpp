#include "core/mirror/session.h"

#include "core/mirror/source.h"

#include <algorithm>

namespace nodgate::mirror {
namespace {

constexpr std::size_t mostWarnings = 20;
constexpr std::size_t pathsPerBucket = 32;

Buckets bucketsOf(const Memory& memory) {
    return {std::vector<std::uint64_t>(std::min(1 + (memory.paths.size() / pathsPerBucket), maxBuckets))};
}

} // namespace

Error outOfTurn() {
    return malformed("an answer out of turn");
}

Kind nearestKind(const Entries& entries, std::string path) {
    for (; !path.empty(); path = parentOf(path)) {
        if (const auto found = entries.find(path); found != entries.end()) {
            return found->second.kind;
        }
    }
    return Kind::Folder;
}

bool isUntouched(Tree& tree, const std::string& path, const Entry& now, Agreed& agreed) {
    if (now.stamp == agreed.nearStamp) {
        return now.sameShape(agreed.far.entry);
    }
    if (!holds(tree, path, now, agreed.near(), [] {})) {
        return false;
    }
    agreed.nearStamp = now.proof();
    return true;
}

Session::Session(int stream, const Limits& limits)
    : m_limits(limits), m_wire(stream, stream, limits.silenceMs) {
    m_wire.put(wireVersion);
}

void Session::warn(const std::string& sentence) {
    if (m_warnings.size() < mostWarnings) {
        m_warnings.insert(sentence);
    } else if (!m_warnings.contains(sentence)) {
        m_moreWarnings = true;
    }
}

void Session::warnOfOverlong(const Listing& listing, const std::string& folder) {
    if (listing.overlong > 0) {
        warn("Paths in " + folder + " that are longer than " + std::to_string(maxPathBytes) +
             " bytes or deeper than " + std::to_string(maxDepth) + " folders were not copied.");
    }
}

std::vector<std::string> Session::warnings() const {
    std::vector<std::string> all(m_warnings.begin(), m_warnings.end());
    if (m_moreWarnings) {
        all.emplace_back("Further files were not copied.");
    }
    return all;
}

void Session::select(Pairing& pairing) {
    if (std::exchange(m_selected, &pairing) == &pairing) {
        return;
    }
    const auto index = static_cast<std::size_t>(std::ranges::find(m_opened, &pairing) - m_opened.begin());
    if (index == m_opened.size()) {
        m_opened.push_back(&pairing);
        struct stat top {};
        ::fstat(pairing.tree.top(), &top);
        putEntry(m_wire.put(Tag::Open).putText(pairing.far.native()),
                 pairing.tree.lone() ? Entry{Kind::File} : entryOf(top, 0));
        // A folder that has gone is not made anew: it would read as the deletion of everything.
        m_wire.put(pairing.memory.seeded ? 0 : 1).put(pairing.excluded.size());
        for (const std::string& path : pairing.excluded) {
            m_wire.putText(path);
        }
    }
    m_wire.put(Tag::Select).put(index);
}

void Session::expect(Tag tag) {
    if (m_wire.tag() != tag) {
        throw outOfTurn();
    }
}

void Session::askForListing(Pairing& pairing) {
    select(pairing);
    Buckets buckets = bucketsOf(pairing.memory);
    for (const auto& [path, agreed] : pairing.memory.paths) {
        buckets.add(path, agreed.far.entry);
    }
    m_wire.put(Tag::List).put(buckets.sums.size());
    for (const std::uint64_t sum : buckets.sums) {
        m_wire.put(sum);
    }
}

Listing Session::takeListing(Pairing& pairing) {
    expect(Tag::List);
    const Buckets buckets = bucketsOf(pairing.memory);
    const std::string differing = m_wire.text(maxBuckets);
    if (differing.size() != buckets.sums.size()) {
        throw malformed("a listing of another folder");
    }
    Listing listing{.overlong = m_wire.number()};
    Tally tally(m_limits, pairing.far.string() + " on the far machine");
    for (const auto& [path, agreed] : pairing.memory.paths) {
        if (differing[buckets.of(path)] == '=') {
            tally.add(path, agreed.far.entry);
            listing.entries.emplace_hint(listing.entries.end(), path, agreed.far.entry)->second.racy = false;
        }
    }
    for (Tag tag = m_wire.tag(); tag != Tag::End; tag = m_wire.tag()) {
        if (tag != Tag::Entry) {
            throw outOfTurn();
        }
        const std::string path = takePath(m_wire);
        const Entry entry = takeEntry(m_wire);
        tally.add(path, entry);
        const bool fits = pairing.tree.lone() ? path == Tree::lonePath && entry.kind == Kind::File
                                              : entry.kind != Kind::Absent && !pairing.tree.excludes(path);
        if (!fits || !listing.entries.emplace(path, entry).second) {
            throw malformed("a path that is not allowed");
        }
    }
    std::string checked;
    for (const auto& [path, entry] : listing.entries) {
        if (std::string parent = parentOf(path); !parent.empty() && parent != checked) {
            const auto found = listing.entries.find(parent);
            if (found == listing.entries.end() || found->second.kind != Kind::Folder) {
                throw malformed("a path that lies in no folder");
            }
            checked = std::move(parent);
        }
    }
    return listing;
}

} // namespace nodgate::mirror
