#include "runtimes/sandbox/mounts.h"

#include "core/base/error.h"

#include <algorithm>
#include <array>

namespace nodgate::runtime {
namespace {

// An allowlist, since /etc holds credentials too, and a sandbox that root starts could read them.
constexpr std::array systemSettings{
    "alternatives",    "bash.bashrc",  "debian_version", "fonts",     "inputrc",  "ld.so.cache",
    "ld.so.conf",      "ld.so.conf.d", "locale.alias",   "localtime", "magic",    "mime.types",
    "os-release",      "perl",         "profile",        "protocols", "services", "shells",
    "ssl/openssl.cnf", "terminfo",     "timezone",       "vim"};

fs::path resolved(const fs::path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(path, ignored);
}

} // namespace

Mounts::Mounts() {
    for (const char* folder : {"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"}) {
        if (fs::is_symlink(folder)) {
            addSymlink(fs::read_symlink(folder), folder);
            m_shown.emplace_back(folder, true);
        } else if (fs::exists(folder)) {
            addReadable(folder, folder);
        }
    }
    for (const char* name : systemSettings) {
        add({"--ro-bind-try", std::string("/etc/") + name, std::string("/etc/") + name});
    }
    // Debian's Java and Python link into folders of /etc that carry their version.
    for (const auto& entry : fs::directory_iterator("/etc")) {
        const std::string name = entry.path().filename();
        if (name.starts_with("java-") || name.starts_with("python3")) {
            add({"--ro-bind-try", entry.path(), entry.path()});
        }
    }
    add({"--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", "/var/tmp"});
    m_read.insert(m_read.end(), {"/etc", "/proc"});
    // /dev/stdout leads to the run's terminal, which lies outside the sandbox's /dev.
    m_write.insert(m_write.end(), {"/dev", "/tmp", "/var/tmp", "/proc/self/fd/1"});
}

void Mounts::add(std::initializer_list<std::string> arguments) {
    m_arguments.insert(m_arguments.end(), arguments);
}

void Mounts::addReadable(const fs::path& source, const fs::path& target) {
    add({"--ro-bind", source, target});
    m_read.push_back(target);
    m_shown.emplace_back(target, resolved(target) == source);
}

void Mounts::addWritable(const fs::path& source, const fs::path& target) {
    add({"--bind", source, target});
    m_write.push_back(target);
    m_shown.emplace_back(target, resolved(target) == source);
}

void Mounts::addSymlink(const fs::path& target, const fs::path& link) {
    add({"--symlink", target, link});
}

void Mounts::cover(const fs::path& folder) {
    const fs::path real = resolved(folder);
    std::error_code ignored;
    // Some system accounts have /bin or /usr/sbin for a home; covering those would empty the sandbox.
    const bool isSystem =
        std::ranges::any_of(std::array{"/usr/bin", "/usr/sbin", "/usr/lib", "/bin", "/sbin"},
                            [&real](const char* system) { return isWithin(system, real); });
    if (shows(real) && !isSystem && fs::is_directory(real, ignored)) {
        add({"--tmpfs", real});
        m_shown.emplace_back(real, false);
    }
}

bool Mounts::shows(const fs::path& path) const {
    const auto top = std::find_if(m_shown.rbegin(), m_shown.rend(),
                                  [&path](const auto& entry) { return isWithin(path, entry.first); });
    return top != m_shown.rend() && top->second;
}

Json Mounts::landlock() const {
    return Json::object(
        {{"list", Json::array({"/"})}, {"read", Json::strings(m_read)}, {"write", Json::strings(m_write)}});
}

fs::path checkedMountSource(const fs::path& path, const Request& request, bool writable) {
    std::error_code missing;
    fs::path real = fs::canonical(path, missing);
    if (missing) {
        throw cannotStart("cannot mount " + path.string() + ": " + missing.message(),
                          "Create it, or take it out of the policy's files section.");
    }
    std::vector<fs::path> guarded{request.state.data, request.state.config, "/run", "/proc", "/sys", "/dev",
                                  "/tmp/.X11-unix"};
    for (const char* variable : {"XDG_RUNTIME_DIR", "SSH_AUTH_SOCK"}) {
        if (const fs::path value = valueOf(request.userEnvironment, variable); value.is_absolute()) {
            guarded.push_back(value);
        }
    }
    if (writable) {
        guarded.push_back(siblingProgram("nodgate-helper").parent_path());
    }
    for (const fs::path& each : guarded) {
        if (isWithin(real, resolved(each)) || isWithin(resolved(each), real)) {
            throw cannotStart("mounting " + path.string() + " would expose " + each.string() +
                                  ", which is a way out of the sandbox",
                              "Name a narrower path.");
        }
    }
    if (!fs::is_directory(real) && !fs::is_regular_file(real)) {
        throw cannotStart(path.string() + " is a socket or a device, which is never mounted",
                          "Take it out of the policy's files section.");
    }
    return real;
}

} // namespace nodgate::runtime
