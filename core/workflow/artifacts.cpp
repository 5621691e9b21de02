#include "core/workflow/artifacts.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/fd.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace nodgate::workflow {
namespace {

// A named pipe must not keep open() waiting.
constexpr int readFlags = O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY;

std::string readRegular(const Fd& file, const std::string& what) {
    struct stat status {};
    if (!file || ::fstat(file.get(), &status) != 0) {
        throw systemError("cannot read " + what);
    }
    if (!S_ISREG(status.st_mode)) {
        throw refused(what + " is not a regular file", "An artifact is one file; pack a folder with tar.");
    }
    if (std::cmp_greater(status.st_size, largestArtifact)) {
        throw refused(what + " is larger than the limit of " + std::to_string(largestArtifact >> 20) + " MiB",
                      "Compress it, or split it.");
    }
    std::string bytes(static_cast<std::size_t>(status.st_size), '\0');
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t count = ::read(file.get(), bytes.data() + done, bytes.size() - done);
        if (count <= 0) {
            throw count < 0 ? systemError("cannot read " + what)
                            : refused(what + " shrank while it was read");
        }
        done += static_cast<std::size_t>(count);
    }
    return bytes;
}

} // namespace

Json Artifact::toJson() const {
    return Json::object({{"name", name}, {"sha256", sha256}, {"bytes", bytes}});
}

Artifact Artifact::fromJson(const Json& json) {
    return {json["name"].str(), json["sha256"].str(), json["bytes"].integer()};
}

Artifact ArtifactStore::put(const std::string& name, std::string_view bytes) const {
    Artifact artifact{name, sha256Hex(bytes), std::ssize(bytes)};
    makePrivateDirectory(m_folder);
    writeFileAtomically(m_folder / artifact.sha256, bytes, 0400);
    return artifact;
}

std::string ArtifactStore::read(const Artifact& artifact) const {
    const std::string what = "the stored artifact " + artifact.name;
    if (artifact.sha256.size() != 64 || artifact.sha256.find_first_not_of("0123456789abcdef") != what.npos) {
        throw refused(what + " has no digest");
    }
    std::string bytes = readRegular(Fd(::open((m_folder / artifact.sha256).c_str(), readFlags)), what);
    if (const std::string found = sha256Hex(bytes); found != artifact.sha256) {
        throw refused(what + " has been changed: its digest was " + artifact.sha256 + ", and is " + found,
                      "Run the workflow anew.");
    }
    return bytes;
}

std::string readOutput(const fs::path& folder, const std::string& name) {
    const std::string what = "its output " + name;
    const Fd parent(::open(folder.c_str(), readFlags | O_DIRECTORY | O_NOFOLLOW));
    if (!parent) {
        throw systemError("cannot open the folder of its outputs");
    }
    const Fd file(::openat(parent.get(), name.c_str(), readFlags | O_NOFOLLOW));
    if (!file && (errno == ENOENT || errno == ELOOP)) {
        throw refused(what + (errno == ENOENT ? " is missing" : " is a symlink, which is never followed"),
                      "It must write the file $NODGATE_OUTPUTS/" + name + ".");
    }
    return readRegular(file, what);
}

std::string readInputFile(const fs::path& file) {
    return readRegular(Fd(::open(file.c_str(), readFlags)), file.string());
}

void requireNoSecret(const std::string& what, std::string_view bytes, const Masker& secrets) {
    if (!secrets.empty() && secrets.mask(bytes) != bytes) {
        throw refused(what + " holds the value of a secret, so it was not stored",
                      "Artifacts are evidence. A node gets a secret through its policy.");
    }
}

} // namespace nodgate::workflow
