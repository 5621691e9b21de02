// An agent's repository, and the mirror's stream from a far machine.

#include "core/base/text.h"
#include "core/mirror/serve.h"
#include "core/mirror/session.h"
#include "core/review/agent_objects.h"
#include "core/review/agent_repository.h"
#include "core/review/commits.h"
#include "core/review/flags.h"
#include "core/review/path_rules.h"
#include "core/review/secret_flags.h"
#include "core/workspace/deny_settings.h"
#include "core/workspace/index_file.h"
#include "core/workspace/lfs.h"
#include "core/workspace/pack_copy.h"
#include "core/workspace/patterns.h"
#include "core/workspace/secret_files.h"
#include "core/workspace/stat_cache.h"
#include "runtimes/process/memory_file.h"
#include "tests/fuzz/target.h"

#include <sodium.h>
#include <sys/socket.h>

#include <span>

namespace nodgate::fuzz {
namespace {

FUZZ(git_index, "DIRC\0\0\0\2\0\0\0\1"s + std::string(61, '\0') + "\1a\0"s,
     "DIRC\0\0\0\4\0\0\0\2"s + std::string(62, '\0') + "\0ab\0"s + std::string(60, '\0') +
         "\x40\0\0\0\1c\0"s) {
    putFile("index", input);
    const workspace::Listing listing = workspace::readIndex(workspace::Folder::openTop(fs::current_path()));
    expect(listing.size() <= input.size() / 60);
    return !listing.empty();
}

void startGitOnce() {
    [[maybe_unused]] static const bool started = (workspace::startLibgit2(), true);
}

workspace::Oid helloId() {
    startGitOnce();
    return workspace::Oid::of(GIT_OBJECT_BLOB, "hello");
}

/// The first section ends an index of one object. Each of the others is an entry of the pack: its head,
/// "=", and what is deflated after it.
FUZZ(git_pack, std::string(helloId().bytes()) + "crc.\0\0\0\x0D|\x34=hell|\x66\x0D=\4\5\x90\4\1o"s,
     std::string(helloId().bytes()) + "crc.\x80\0\0\0\0\0\0\0\0\0\0\0|\x75"s +
         std::string(helloId().bytes()) + "=\5\5") {
    const std::vector<Input> parts = sections(input, "|");
    std::string index = "\377tOc\0\0\0\2"s;
    for (std::size_t first = 0; first < 256; ++first) {
        workspace::appendNumber(index, first >= helloId().raw.id[0] ? 1 : 0, 4);
    }
    std::string pack;
    for (const Input entry : std::span(parts).subspan(1)) {
        const std::size_t cut = std::min(entry.find('='), entry.size());
        pack.append(entry.substr(0, cut)).append(deflated(entry.substr(std::min(cut + 1, entry.size())), 15));
    }
    fs::create_directory("pack");
    putFile("pack/a.idx", index.append(parts[0]));
    putFile("pack/a.pack", pack);
    review::AgentObjects objects(workspace::Folder::openTop(fs::current_path()));
    const auto content = attempt([&] { return objects.read(helloId(), GIT_OBJECT_BLOB); });
    expect(content.value_or("hello") == "hello");
    return content.has_value();
}

FUZZ(git_files, "a/b/c.o\n# note\n/a/**/[!x-z[:digit:]].?\n!\\!d/ \n*.tmp\\ \n",
     "x\nversion https://git-lfs.github.com/spec/v1\noid sha256:" + std::string(64, 'a') + "\nsize 12\n",
     "GIT~1/.g\xE2\x80\x8Cit\n[submodule \"a\"]\n\tpath = a\n\turl = ../b\n") {
    const std::string path(takeLine(input));
    const workspace::Patterns patterns = workspace::Patterns::fromFile(input);
    expect(!patterns.covers(path, true) || patterns.covers(path + "/below", false));
    if (const auto pointer = workspace::LfsPointer::parse(input)) {
        expect(pointer->text == input && !pointer->names(""));
    }
    expect(review::isReserved(path + "/.git/config", {GIT_FILEMODE_BLOB, helloId()}));
    succeeds([input] { review::requireHarmlessContent(".gitmodules", input); });
    return patterns.covers(path, false);
}

std::string mirrorText(Input text) {
    return static_cast<char>(text.size()) + std::string(text);
}

/// An entry, and with `sent` its content as well.
std::string mirrorEntry(mirror::Kind kind, Input content = "", bool sent = false) {
    std::string entry{static_cast<char>(kind), 0, static_cast<char>(content.size()), 1, 1, 0};
    std::string digest(mirror::digestBytes, '\0');
    crypto_generichash(reinterpret_cast<unsigned char*>(digest.data()), digest.size(),
                       reinterpret_cast<const unsigned char*>(content.data()), content.size(), nullptr, 0);
    return sent ? entry + mirrorText(content) + '\0' + mirrorText(digest) + '\0' : entry;
}

/// A stream on which all of `input` has come, and a folder that no input may get out of.
class Mirrored {
public:
    explicit Mirrored(Input input) : m_top(freshFolder("mirror")) {
        std::tie(m_own, m_peer) = socketPair();
        writeAll(m_peer.get(), zstdPacked(input));
        ::shutdown(m_peer.get(), SHUT_WR);
        fs::create_directory(m_top / "in");
        fs::create_directory_symlink("..", m_top / "in/up");
    }

    int stream() const { return m_own.get(); }
    fs::path folder() const { return m_top / "in"; }

    bool holds(const char* path) const {
        expect(std::distance(fs::directory_iterator(m_top), {}) == 1);
        std::error_code ignored;
        return fs::is_regular_file(folder() / path, ignored);
    }

private:
    fs::path m_top;
    Fd m_own;
    Fd m_peer;
};

using MirrorKind = mirror::Kind;

FUZZ(mirror_pull, "\4\1!\0\x08\1d"s + mirrorEntry(MirrorKind::Folder) + "\x08\3d/f" +
                      mirrorEntry(MirrorKind::File, "text") + "\x08\1l" +
                      mirrorEntry(MirrorKind::Link, "..") + "\1\1\x08" +
                      mirrorEntry(MirrorKind::File, "text", true) + "\x08" +
                      mirrorEntry(MirrorKind::Link, "..", true) + "\1") {
    const Mirrored mirrored(input);
    mirror::Pairing pairing(mirrored.folder(), "/far");
    pairing.memory.seeded = true;
    pairing.exact = input.size() % 2 == 0;
    succeeds([&] { mirror::Session(mirrored.stream(), {.spareBytes = 0}).pull({&pairing}); });
    return mirrored.holds("d/f");
}

constexpr const char* servedFolder = "/proc/self/cwd/mirror/in";

FUZZ(mirror_serve, "\1\2" + mirrorText(servedFolder) + mirrorEntry(MirrorKind::Folder) + "\1\0\3\0\6\1f\0"s +
                       mirrorEntry(MirrorKind::File, "text", true) + "\6\4up/g\0"s +
                       mirrorEntry(MirrorKind::Link, "..", true) + "\4\1\0\5\1f\0\x7F\7\1x\0\1"s) {
    const Mirrored mirrored(input);
    mirror::serve(mirrored.stream(), mirrored.stream(), {servedFolder});
    return mirrored.holds("f");
}

FUZZ(git_commit,
     "tree " + helloId().hex() + "\nparent " + std::string(40, 'A') +
         "\nauthor A <a@a.test> 1 +0100\ncommitter B <> 0 -0000\nencoding latin1\ngpgsig x\n y\n\nText\n") {
    const auto commit = attempt([input] { return review::CommitData::parse(input); });
    if (!commit) {
        return false;
    }
    const review::CommitData again = review::CommitData::parse(commit->bytes());
    expect(again.bytes() == commit->bytes() && again.tree == commit->tree &&
           again.parents == commit->parents);
    expect(input.ends_with(commit->message));
    return commit->isWellFormed();
}

std::string treeLine(Input modeAndName) {
    return std::string(modeAndName).append(1, '\0').append(helloId().bytes());
}

/// Each folder that it names holds one file, and each link leads to itself.
FUZZ(git_tree, treeLine("100664 a.b") + treeLine("40000 a") + treeLine("120000 l") + treeLine("160000 m")) {
    using workspace::Oid;
    std::map<std::string, std::string> trees;
    const workspace::ObjectSink keep = [&trees](git_object_t type, Input bytes) {
        trees[Oid::of(type, bytes).hex()] = bytes;
        return Oid::of(type, bytes);
    };
    const review::ObjectReader read = [&trees](const Oid& id, git_object_t type) {
        return type == GIT_OBJECT_BLOB    ? "a/../l"
               : trees.contains(id.hex()) ? trees[id.hex()]
                                          : treeLine("100755 f");
    };
    startGitOnce();
    const Oid top = keep(GIT_OBJECT_TREE, input);
    const auto edits = attempt([&] { return review::differences(read, review::emptyTree(), top); });
    if (!edits) {
        return false;
    }
    for (const auto& [path, entry] : *edits) {
        expect(fs::path(path).is_relative() && fs::path(path).lexically_normal() == path &&
               !path.starts_with("../"));
        std::ignore = review::executionFlags({{path, path, {}, entry}}, read, top);
    }
    const Oid rebuilt = review::applyEdits(read, keep, review::emptyTree(), *edits);
    expect(review::differences(read, top, rebuilt).empty());
    return true;
}

/// The sections are HEAD, packed-refs, the log of HEAD, and a branch.
FUZZ(git_refs,
     "ref: refs/heads/packed\n|# pack-refs\n" + std::string(40, 'a') + " refs/heads/packed\n^" +
         std::string(40, 'b') + "\n|0 1 A\tcommit: x\n" + std::string(40, 'c') +
         " 2 A\tcheckout: moving from " + std::string(40, 'c') + " to m\n|" + std::string(40, 'D'),
     "ref: refs/../../outside") {
    static const fs::path git = [] {
        const fs::path top = freshFolder("refs");
        for (const char* folder : {"git/objects", "git/logs", "git/refs/heads"}) {
            fs::create_directories(top / folder);
        }
        putFile(top / "outside", helloId().hex());
        return top / "git";
    }();
    std::vector<Input> parts = sections(input, "|");
    parts.resize(4);
    for (std::size_t index = 0; const char* file : {"HEAD", "packed-refs", "logs/HEAD", "refs/heads/m"}) {
        putFile(git / file, parts[index++]);
    }
    const review::AgentRepository repository({}, {git, git});
    const workspace::Oid head = attempt([&] { return repository.head(); }).value_or(workspace::Oid());
    for (const auto& named : {repository.branches(), repository.departures(), {{"", head}}}) {
        for (const auto& entry : named) {
            expect(entry.second == workspace::Oid() ||
                   toLower(input).find(entry.second.hex()) != Input::npos);
        }
    }
    return head != workspace::Oid();
}

/// A pack of the user's own. The first section is laid over its index from the count on, by exclusive or. The
/// last ends the pack, and each of the others is an entry.
FUZZ(user_pack, "|\x34text|\x62\5delta|\x72" + std::string(20, '\1') + "delta|" + std::string(20, 's'),
     "|\x34text|", "||" + std::string(20, 's')) {
    std::vector<Input> parts = sections(input, "|");
    parts.resize(std::clamp<std::size_t>(parts.size(), 2, 32));
    std::string pack = "PACK";
    std::string names;
    std::string sums;
    std::string offsets;
    workspace::OidSet wanted;
    for (const Input entry : std::span(parts).subspan(1, parts.size() - 2)) {
        const std::string name(workspace::Oid::size, static_cast<char>(wanted.size() + 1));
        wanted.insert(workspace::Oid::fromBytes(name));
        names += name;
        workspace::appendNumber(sums, workspace::entryChecksum(entry), 4);
        workspace::appendNumber(offsets, pack.size(), 4);
        pack += entry;
    }
    std::string index;
    workspace::appendNumber(index, wanted.size(), 4);
    index += names + sums + offsets + std::string(8, '\0');
    for (std::size_t at = 0; at < std::min(index.size(), parts[0].size()); ++at) {
        index[at] = static_cast<char>(index[at] ^ parts[0][at]);
    }
    fs::create_directories("objects/pack");
    fs::remove("objects/pack/draft");
    putFile("objects/pack/a.idx", "\377tOc\0\0\0\2"s + std::string(1020, '\0') + index);
    putFile("objects/pack/a.pack", pack.append(parts.back()));
    startGitOnce();
    workspace::Odb empty;
    expect(git_odb_new(empty.out()) == 0);
    workspace::PackWriter copy("objects");
    const bool copied = succeeds([&] { workspace::copyObjects(copy, wanted, {"objects"}, empty); });
    expect(!copied || std::ranges::all_of(wanted, [&copy](const auto& id) { return copy.has(id); }));
    return copied;
}

/// The target adds the header and the checksum.
FUZZ(stat_cache, std::string(40, '\0') + std::string(helloId().bytes()) + "a\0"s, std::string(62, 'x')) {
    std::string file = "nodgate stat cache 1\n"s.append(input);
    workspace::appendNumber(file, workspace::entryChecksum(file), 4);
    putFile("stat-cache", file);
    workspace::StatCache cache(fs::absolute("stat-cache"));
    const std::string name = "a";
    const auto blob = cache.find({workspace::Folder::openTop(fs::current_path()), name, name});
    expect(!blob || input.find(std::string(40, '\0').append(blob->bytes()) + name) != Input::npos);
    return blob.has_value();
}

FUZZ(deny_settings,
     R"json({"permissions":{"deny":["Read(./.env)","Read(//**/k)"," Read( ~/a ) ","Bash(x)"]}})json",
     "# note\r\n./a/\r\n!b\n**/c") {
    fs::create_directories("project/sub/.claude");
    putFile("project/sub/.claude/settings.json", input);
    putFile("project/sub/.aiexclude", input);
    std::vector<std::string> warnings;
    const auto lists = workspace::readDenyLists(fs::absolute("project"), "sub", warnings);
    // A file is read, or the user is told.
    expect(lists.size() + warnings.size() == 2 && isHarmless(join(warnings, "")));
    for (const workspace::DenyList& list : lists) {
        expect(std::ranges::count(list.patterns, "") == 0);
    }
    return warnings.empty();
}

/// The first line is the path. The file's content follows as it was, and after a form feed as it is.
FUZZ(changed_file, "a/package.json\n{\"scripts\":{}}\f{\"scripts\":{\"test\":\"x\"}}",
     ".gitattributes\n*.a diff=x\n\f*.a diff=x\n*.b filter=y", ".npmrc\n\f//a.test/:_authToken = \"abc\"\n",
     "id.pem\n\f-----BEGIN PRIVATE KEY-----\n" + std::string(64, 'M')) {
    const std::string path(takeLine(input));
    const std::vector<Input> contents = sections(input, "\f");
    const Input after = contents.back();
    const auto flagged = [&](const std::string& name, Input before) {
        const review::FileChange change{name, name, {}, workspace::Entry{GIT_FILEMODE_BLOB, helloId()}};
        return !review::executionFlags({change, before, after}, {}, {}).empty();
    };
    // Nothing in a name or a file hides a workflow, or a filter that is new.
    expect(flagged(".github/workflows/a" + path, contents.front()));
    expect(after.find("filter=") == Input::npos || flagged(".gitattributes", ""));
    expect(isHarmless(workspace::whySecret(path, [after] { return std::string(after); })));
    for (const review::Flag& flag : review::secretFlags({{1, after}})) {
        expect(isHarmless(flag.reason));
    }
    return flagged(path, contents.front());
}

FUZZ(mirror_memory, "\1\2\1d" + mirrorEntry(MirrorKind::Folder) + "\0\1\3d/f"s +
                        mirrorEntry(MirrorKind::File, "text") +
                        mirrorText(std::string(mirror::digestBytes, 'd')) + "\2") {
    const auto saved = [](Input bytes) {
        const Fd file = runtime::memoryFile("");
        mirror::Memory::load(runtime::memoryFile(bytes).get()).save(file.get());
        return readFile("/proc/self/fd/" + std::to_string(file.get()), 1 << 20);
    };
    const auto first = attempt([&] { return saved(zstdPacked(input)); });
    expect(!first || saved(*first) == *first);
    return first.has_value();
}

} // namespace
} // namespace nodgate::fuzz
