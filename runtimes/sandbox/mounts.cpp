#include "runtimes/sandbox/mounts.h"

#include <fcntl.h>
#include <sys/stat.h>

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

Fd smallPublicFile(const std::string& path) {
    constexpr off_t largest = 16 << 10;
    Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
    struct stat status {};
    const bool fits = file && ::fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode) &&
                      (status.st_mode & S_IROTH) != 0 && status.st_size <= largest;
    return fits ? std::move(file) : Fd();
}

} // namespace

Mounts::Mounts(std::vector<Fd>* descriptors) {
    for (const char* folder : {"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"}) {
        if (fs::is_symlink(folder)) {
            addSymlink(fs::read_symlink(folder), folder);
            m_shown.emplace_back(folder, true);
        } else if (fs::exists(folder)) {
            bind({folder, folder});
        }
    }
    for (const char* name : systemSettings) {
        const std::string path = std::string("/etc/") + name;
        if (Fd file = descriptors != nullptr ? smallPublicFile(path) : Fd()) {
            // Nothing is mounted at /etc yet, so the copy lands in the sandbox's own root.
            add({"--perms", "0644", "--file", std::to_string(4 + descriptors->size()), path});
            descriptors->push_back(std::move(file));
        } else {
            add({"--ro-bind-try", path, path});
        }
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

void Mounts::bind(const Bind& bind) {
    add({bind.writable ? "--bind" : "--ro-bind", bind.source, bind.target});
    (bind.writable ? m_write : m_read).push_back(bind.target);
    m_shown.emplace_back(bind.target, resolved(bind.target) == bind.source);
}

void Mounts::bindOrCopy(const Bind& bind, std::vector<Fd>& descriptors) {
    const auto covers = [&bind](const auto& entry) { return isWithin(bind.target, entry.first); };
    const bool plain = !bind.writable && bind.target.parent_path() == "/etc" &&
                       std::ranges::none_of(m_shown, covers) &&
                       std::ranges::count(m_arguments, bind.target.string()) == 0;
    Fd file = plain ? smallPublicFile(bind.source) : Fd();
    if (!file) {
        this->bind(bind);
        return;
    }
    // Before every mount, so that the copy cannot land in a folder of the host's.
    m_arguments.insert(m_arguments.begin(),
                       {"--perms", "0644", "--file", std::to_string(4 + descriptors.size()), bind.target});
    descriptors.push_back(std::move(file));
    m_shown.emplace_back(bind.target, false);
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

} // namespace nodgate::runtime
