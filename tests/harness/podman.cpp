#include "tests/harness/podman.h"

#include "core/base/fd.h"

#include <QCoreApplication>

#include <fcntl.h>
#include <grp.h>
#include <pwd.h>
#include <sys/file.h>
#include <unistd.h>

namespace nodgate::test {
namespace {

constexpr const char* accountName = "nodgate-test";

const passwd& testAccount() {
    // Tests run side by side, and one of them makes it. useradd also gives it subordinate ids.
    const Fd lock(::open(NODGATE_BUILD_DIR, O_RDONLY | O_CLOEXEC));
    ::flock(lock.get(), LOCK_EX);
    if (::getpwnam(accountName) == nullptr) {
        outputOf({.arguments = {"/usr/sbin/useradd", "--no-create-home", "--shell", "/usr/sbin/nologin",
                                accountName}});
    }
    return *::getpwnam(accountName);
}

/// Read while the sources can still be reached.
const std::string& imageScript() {
    static const std::string script = readFile(NODGATE_SOURCE_DIR "/tests/harness/image.sh", 1 << 16);
    return script;
}

void copyForEveryone(const fs::path& from, const fs::path& to) {
    constexpr auto runnable = static_cast<fs::perms>(0755);
    fs::create_directory(to);
    fs::permissions(to.parent_path(), runnable);
    fs::permissions(to, runnable);
    std::error_code none;
    for (const auto& entry : fs::directory_iterator(from, none)) {
        const fs::path name = entry.path().filename();
        if (name != "nodgate-gui" && name != "nodgate-bench" && entry.is_regular_file()) {
            fs::copy_file(entry, to / name);
            fs::permissions(to / name, runnable);
        }
    }
}

} // namespace

OrdinaryUser::OrdinaryUser() : m_wasRoot(::geteuid() == 0) {
    if (m_wasRoot) {
        // Root stays as the saved id alone, which no program that is started inherits.
        const passwd& account = testAccount();
        if (::setgroups(0, nullptr) != 0 || ::setresgid(account.pw_gid, account.pw_gid, 0) != 0 ||
            ::setresuid(account.pw_uid, account.pw_uid, 0) != 0) {
            throw systemError("cannot become an ordinary user");
        }
    }
}

OrdinaryUser::~OrdinaryUser() {
    if (m_wasRoot && (::setresuid(0, 0, 0) != 0 || ::setresgid(0, 0, 0) != 0)) {
        qFatal("cannot become root again");
    }
}

Podman::Podman() {
    const std::string base = m_folder.path();
    const fs::path storage =
        m_folder.write("storage.conf", "[storage]\ndriver = \"overlay\"\ngraphroot = \"" + base +
                                           "/images\"\nrunroot = \"" + base + "/run/containers\"\n");
    makePrivateDirectory(base + "/run");
    m_environment = {{"CONTAINERS_STORAGE_CONF", storage},
                     {"XDG_RUNTIME_DIR", base + "/run"},
                     {"HOME", base},
                     {"XDG_DATA_HOME", base},
                     {"USER", ::getpwuid(::getuid())->pw_name}};
    outputOf({{"bash", "-s", image}, imageScript(), m_environment, base});
}

Podman::~Podman() {
    // The images' files belong to subordinate ids. `migrate` ends the process that holds those.
    for (const auto& arguments : {std::vector<std::string>{"podman", "rmi", "--all", "--force"},
                                  std::vector<std::string>{"podman", "system", "migrate"}}) {
        execute({arguments, {}, m_environment, "/"});
    }
}

const Podman& Podman::rootless() {
    static std::optional<Podman> shared;
    if (!shared) {
        imageScript();
        const OrdinaryUser user;
        shared.emplace();
        qAddPostRoutine([] {
            const OrdinaryUser owner;
            shared.reset();
        });
    }
    return *shared;
}

std::string Podman::output(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), "podman");
    return outputOf({arguments, {}, m_environment, "/"});
}

fs::path sharedPrograms() {
    static const TempDir folder;
    if (!fs::exists(folder.path() / "bin")) {
        copyForEveryone(NODGATE_BUILD_DIR "/bin", folder.path() / "bin");
        copyForEveryone(NODGATE_BUILD_DIR "/lib", folder.path() / "lib");
    }
    return folder.path() / "bin";
}

} // namespace nodgate::test
