// An agent's repository, and the mirror's stream from a far machine.

#include "core/mirror/serve.h"
#include "core/mirror/session.h"
#include "core/review/agent_objects.h"
#include "core/review/path_rules.h"
#include "core/workspace/index_file.h"
#include "core/workspace/lfs.h"
#include "core/workspace/patterns.h"
#include "tests/fuzz/target.h"

#include <sodium.h>
#include <sys/socket.h>

#include <span>

namespace nodgate::fuzz {
namespace {

FUZZ(git_index, "DIRC\0\0\0\2\0\0\0\1"s + std::string(61, '\0') + "\1a\0"s,
     "DIRC\0\0\0\4\0\0\0\2"s + std::string(62, '\0') + "\0ab\0"s + std::string(60, '\0') +
         "\x40\0\0\0\1c\0"s) {
    writeFile("index", input);
    const workspace::Listing listing = workspace::readIndex(workspace::Folder::openTop(fs::current_path()));
    expect(listing.size() <= input.size() / 60);
    return !listing.empty();
}

workspace::Oid helloId() {
    [[maybe_unused]] static const bool started = (workspace::startLibgit2(), true);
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
    writeFile("pack/a.idx", index.append(parts[0]));
    writeFile("pack/a.pack", pack);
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
    attempt([input] { return review::requireHarmlessContent(".gitmodules", input), true; });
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
        std::array<int, 2> ends{};
        expect(::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
        m_own.reset(ends[0]);
        m_peer.reset(ends[1]);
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
    attempt([&] { return mirror::Session(mirrored.stream(), {.spareBytes = 0}).pull({&pairing}), true; });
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

} // namespace
} // namespace nodgate::fuzz
