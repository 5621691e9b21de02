#pragma once

#include "core/mirror/session.h"
#include "tests/support/test.h"
#include "tests/unit/mirror/far_end.h"

#include <random>

namespace nodgate::test {

/// A local folder, its far copy, and a folder beside them that nothing may touch.
struct Sides {
    explicit Sides(bool exact = true, const std::set<std::string>& excluded = {})
        : pairing(made(near), far, excluded) {
        pairing.exact = exact;
        folder.write("outside/kept", "kept");
    }

    Sides(const Sides&) = delete;
    Sides& operator=(const Sides&) = delete;
    /// Qt cannot remove names that are not UTF-8.
    ~Sides() {
        std::error_code ignored;
        fs::remove_all(near, ignored);
        fs::remove_all(root, ignored);
    }

    static fs::path made(const fs::path& path) {
        fs::create_directories(path);
        return path;
    }

    FarEnd::Traffic transfer(const std::function<void(mirror::Session&)>& work) {
        FarEnd end(root, link);
        mirror::Session session(end.stream(), limits);
        work(session);
        warnings.clear();
        for (const std::string& warning : session.warnings()) {
            warnings += warning + "\n";
        }
        return end.finish();
    }
    FarEnd::Traffic push(bool overwrite = false) {
        return transfer([&](mirror::Session& session) { session.push({&pairing}, overwrite); });
    }
    FarEnd::Traffic pull() {
        return transfer([&](mirror::Session& session) { session.pull({&pairing}); });
    }
    void writeNear(const std::string& name, std::string_view text) const {
        folder.write("near/" + name, text);
    }
    void writeFar(const std::string& name, std::string_view text) const {
        folder.write("root/far/" + name, text);
    }

    TempDir folder;
    fs::path near = fs::canonical(folder.path()) / "near";
    fs::path root = folder.path() / "root";
    fs::path far = root / "far";
    fs::path outside = folder.path() / "outside";
    mirror::Pairing pairing;
    mirror::Limits limits{.spareBytes = 0};
    FarEnd::Options link;
    std::string warnings;
};

inline std::string textOf(const fs::path& path) {
    return readFile(path, 1U << 30);
}

inline std::string noise(std::mt19937& random, std::size_t size) {
    std::string bytes(size, '\0');
    std::ranges::generate(bytes, [&random] { return static_cast<char>(random()); });
    return bytes;
}

inline void setModified(const fs::path& path, timespec time) {
    const std::array<timespec, 2> times{time, time};
    ::utimensat(AT_FDCWD, path.c_str(), times.data(), AT_SYMLINK_NOFOLLOW);
}

/// Waits until a file that is written now is no longer racy.
inline void letStampsSettle(const fs::path& folder) {
    const fs::path probe = folder / "probe";
    writeFile(probe, "");
    struct stat status {};
    ::stat(probe.c_str(), &status);
    while (mirror::entryOf(status, mirror::clockNs()).racy) {
        QTest::qSleep(10);
    }
    fs::remove(probe);
}

} // namespace nodgate::test
