#include "core/skills/package.h"

#include "core/base/error.h"
#include "core/base/fd.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <sys/stat.h>

namespace nodgate::skills {
namespace {

constexpr std::size_t deepestFolder = 16;

std::string throughDescriptor(const Fd& open) {
    return "/proc/self/fd/" + std::to_string(open.get());
}

/// Opens each entry below its open folder, so that nothing can be swapped for a symlink on the way.
class PackageReader {
public:
    explicit PackageReader(fs::path top) : m_top(std::move(top)) {}

    Package read() {
        const Fd top(::open(m_top.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
        if (!top) {
            throw badInput(systemError("cannot open " + m_top.string()).what(),
                           "Name the folder that holds the skill's SKILL.md.");
        }
        readFolder(top, "", 0);
        return std::move(m_package);
    }

private:
    void readFolder(const Fd& folder, const std::string& prefix, std::size_t depth) {
        for (const fs::directory_entry& entry : fs::directory_iterator(throughDescriptor(folder))) {
            const std::string name = entry.path().filename();
            // Tools leave these behind. They are neither signed nor copied.
            if (name == ".git" || name == ".DS_Store" || name == "__pycache__") {
                continue;
            }
            if (++m_entries > mostFiles || depth > deepestFolder) {
                throw tooLarge();
            }
            readEntry(folder, name, prefix + name, depth);
        }
    }

    void readEntry(const Fd& folder, const std::string& name, const std::string& path, std::size_t depth) {
        const std::string shown = revealed((m_top / path).string());
        if (revealed(name) != name) {
            throw badInput(shown + " has an unseen character in its name", "Rename it.");
        }
        const Fd entry(::openat(folder.get(), name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC));
        struct stat status {};
        if (!entry || ::fstat(entry.get(), &status) != 0) {
            throw systemError("cannot read " + shown);
        }
        if (S_ISDIR(status.st_mode)) {
            readFolder(entry, path + "/", depth + 1);
            return;
        }
        if (!S_ISREG(status.st_mode)) {
            throw refused(shown + " is a symlink or a special file, which a skill may not hold",
                          "Put a copy in its place, and sign the skill again.");
        }
        if (static_cast<std::size_t>(status.st_size) > m_bytesLeft) {
            throw tooLarge();
        }
        File file{readFile(throughDescriptor(entry), m_bytesLeft), (status.st_mode & S_IXUSR) != 0};
        m_bytesLeft -= file.bytes.size();
        if (!m_package.emplace(usualSpelling(path), std::move(file)).second) {
            throw badInput(m_top.string() + " has " + usualSpelling(path) + " in two spellings",
                           "Remove one.");
        }
    }

    static std::string usualSpelling(const std::string& path) {
        for (const char* known : {instructionsFile, permissionsFile, manifestFile}) {
            if (equalsIgnoringCase(path, known)) {
                return known;
            }
        }
        return equalsIgnoringCase(path, "nodgate-permissions.yml") ? permissionsFile : path;
    }

    Error tooLarge() const {
        return badInput(m_top.string() + " is past a skill's limits of 2000 files, 16 levels and 32 MiB",
                        "Name the skill's own folder, and take out what it does not need.");
    }

    fs::path m_top;
    Package m_package;
    std::size_t m_entries = 0;
    std::size_t m_bytesLeft = mostBytes;
};

} // namespace

Package readPackage(const fs::path& folder) {
    Package package = PackageReader(folder).read();
    if (!package.contains(instructionsFile)) {
        throw badInput(folder.string() + " has no SKILL.md", "Name the folder of one skill.");
    }
    return package;
}

void writePackage(const Package& package, const fs::path& folder) {
    for (const auto& [path, file] : package) {
        fs::create_directories((folder / path).parent_path());
        writeFile(folder / path, file.bytes, file.executable ? 0555 : 0444);
    }
}

} // namespace nodgate::skills
