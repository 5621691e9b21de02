#include "core/mirror/serve.h"

#include "core/mirror/source.h"
#include "core/mirror/writing.h"

#include <fcntl.h>

#include <algorithm>
#include <climits>
#include <deque>

namespace nodgate::mirror {
namespace {

fs::path plainPath(const fs::path& path) {
    const fs::path normal = path.lexically_normal();
    return normal.has_filename() ? normal : normal.parent_path();
}

/// Opens the folder `path`, or with `lone` the one that holds it.
Fd openWithin(const std::vector<fs::path>& roots, const fs::path& path, bool lone, bool create) {
    // The outermost, since an inner root may lie where the agent can put a symlink.
    std::optional<fs::path> root;
    for (const fs::path& given : roots) {
        const fs::path each = plainPath(given);
        if (each.is_absolute() && isWithin(path, each) && (!root || isWithin(*root, each))) {
            root = each;
        }
    }
    if (!root) {
        throw refused(path.string() + " is not among the folders that are mirrored");
    }
    const fs::path folder = lone ? path.parent_path() : path;
    const fs::path anchor = lone && path == *root ? folder : *root;
    if (std::error_code ignored; create) {
        fs::create_directories(anchor, ignored);
    }
    const Fd top(::open(anchor.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    Fd opened = top ? openBelow(top.get(), folder.lexically_relative(anchor), create) : Fd();
    if (!opened) {
        throw systemError("cannot open " + folder.string());
    }
    return opened;
}

class Server {
public:
    Server(Wire& wire, const std::vector<fs::path>& roots) : m_wire(wire), m_roots(roots) {}

    void run() {
        if (m_wire.atEnd()) {
            return;
        }
        if (m_wire.number() != wireVersion) {
            throw refused("its copy of nodgate is of another version");
        }
        while (!m_wire.atEnd()) {
            handle(m_wire.tag());
        }
    }

    /// Whether it stands between two records of its answer.
    bool canSpeak() const { return !m_sending; }

private:
    void handle(Tag tag) {
        switch (tag) {
        case Tag::Open:
            return open();
        case Tag::Select:
            m_selected = m_wire.number();
            return;
        case Tag::List:
            return list(tree());
        case Tag::Get:
            return get(tree());
        case Tag::Put:
            return put(tree());
        case Tag::Remove:
            return remove(tree());
        case Tag::End:
            return answer();
        default:
            throw malformed("an unknown request");
        }
    }

    Tree& tree() {
        if (m_selected >= m_trees.size()) {
            throw malformed("a request about no folder");
        }
        return m_trees[m_selected];
    }

    void answer() {
        for (; !m_answers.empty(); m_answers.pop_front()) {
            m_pulse();
            m_answers.front()();
        }
        m_wire.put(Tag::End).flush();
        for (Tree& each : m_trees) {
            each.forgetPlace();
        }
    }

    void reply(const std::optional<Entry>& entry) {
        m_wire.put(entry ? Tag::Done : Tag::Skipped);
        if (entry) {
            putEntry(m_wire, *entry);
        }
    }

    void open() {
        const fs::path path = plainPath(m_wire.text(PATH_MAX).c_str());
        const Entry top = takeEntry(m_wire);
        const bool create = m_wire.number(1) != 0;
        std::set<std::string> excluded;
        for (std::uint64_t left = m_wire.number(maxBuckets); left > 0; --left) {
            excluded.insert(takePath(m_wire));
        }
        const bool lone = top.kind == Kind::File;
        std::error_code ignored;
        const bool fresh = create && !lone && !fs::exists(path, ignored);
        m_trees.emplace_back(openWithin(m_roots, path, lone, create), path, lone, std::move(excluded));
        if (fresh) {
            std::ignore = ::fchmodat(m_trees.back().top(), ".", top.mode, 0);
        }
    }

    void list(Tree& in) {
        std::vector<std::uint64_t> theirs(m_wire.number(maxBuckets));
        std::ranges::generate(theirs, [this] { return m_wire.number(); });
        if (theirs.empty()) {
            throw malformed("no buckets");
        }
        m_answers.emplace_back([this, &in, theirs = std::move(theirs)] {
            const Listing listing = in.list({.totalBytes = UINT64_MAX}, m_pulse);
            Buckets ours{std::vector<std::uint64_t>(theirs.size())};
            for (const auto& [path, entry] : listing.entries) {
                ours.add(path, entry);
            }
            std::string differing;
            for (std::size_t index = 0; index < theirs.size(); ++index) {
                differing += ours.sums[index] == theirs[index] ? '=' : '!';
            }
            m_wire.put(Tag::List).putText(differing).put(listing.overlong);
            for (const auto& [path, entry] : listing.entries) {
                if (differing[ours.of(path)] == '!') {
                    putEntry(m_wire.put(Tag::Entry).putText(path), entry);
                }
            }
            m_wire.put(Tag::End);
        });
    }

    void get(Tree& in) {
        std::string path = takePath(m_wire);
        std::string digest = m_wire.text(digestBytes);
        const std::uint64_t most = m_wire.number();
        m_answers.emplace_back([this, &in, path = std::move(path), digest = std::move(digest), most] {
            Source source(in, path);
            const Entry& entry = source.entry();
            if (entry.kind == Kind::Closed) {
                m_wire.put(Tag::Denied);
            } else if (entry.hasContent() && !digest.empty() && source.digest(m_pulse) == digest) {
                reply(entry);
            } else if (entry.hasContent() && entry.size < most) {
                m_sending = true;
                source.send(m_wire.put(Tag::Entry));
                m_sending = false;
            } else {
                reply(std::nullopt);
            }
        });
    }

    /// What must be there for a change to go ahead; nothing where it goes ahead in any case.
    std::optional<Version> takeCondition() {
        if (m_wire.number(1) == 0) {
            return std::nullopt;
        }
        return Version{takeEntry(m_wire), m_wire.text(digestBytes)};
    }

    void put(Tree& in) {
        const std::string path = takePath(m_wire);
        const std::optional<Version> expected = takeCondition();
        const Entry entry = takeEntry(m_wire);
        // Finding the new version there already is as good as finding the old one.
        const auto allowed = [&](const Version& wanted) {
            const Entry now = expected ? in.look(path) : Entry();
            return !expected || holds(in, path, now, *expected, m_pulse) ||
                   holds(in, path, now, wanted, m_pulse);
        };
        std::optional<Entry> result;
        if (entry.kind != Kind::Folder) {
            Arrival arrival(in, path, entry, m_wire, !expected);
            if (allowed(arrival.version())) {
                result = arrival.commit(expected ? Replace::Gently : Replace::Anything);
            }
        } else if (allowed({entry}) && makeFolder(in, path, entry.mode, !expected)) {
            result = entry;
        }
        m_answers.emplace_back([this, result] { reply(result); });
    }

    void remove(Tree& in) {
        const std::string path = takePath(m_wire);
        const std::optional<Version> expected = takeCondition();
        const Entry now = in.look(path);
        const bool allowed =
            !expected || now.kind == Kind::Absent || holds(in, path, now, *expected, m_pulse);
        const bool gone = allowed && removeEntry(in, path);
        m_answers.emplace_back([this, gone] { reply(gone ? std::optional(Entry()) : std::nullopt); });
    }

    Wire& m_wire;
    const std::vector<fs::path>& m_roots;
    const Pulse m_pulse = [this] { m_wire.keepAlive(); };
    std::deque<Tree> m_trees;
    std::uint64_t m_selected = 0;
    std::deque<std::function<void()>> m_answers;
    bool m_sending = false;
};

} // namespace

void serve(int in, int out, const std::vector<fs::path>& roots) {
    try {
        Wire wire(in, out, -1);
        Server server(wire, roots);
        try {
            server.run();
        } catch (const std::exception& error) {
            if (server.canSpeak()) {
                wire.put(Tag::Failed).putText(describe(error)).flush();
                wire.drain(); // The other end reads only once it has written its whole batch.
            }
        }
    } catch (const std::exception&) {
        // The stream is gone, so nobody is left to tell.
    }
}

} // namespace nodgate::mirror
