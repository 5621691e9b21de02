#pragma once

#include "runtimes/layout/layout.h"

namespace nodgate::runtime {

/// The sandbox's file system. Each addition makes a bubblewrap mount and the Landlock rule that
/// goes with it, so the two layers cannot drift apart.
class Mounts {
public:
    /// Starts with the system's programs and libraries, and its own /proc, /dev and /tmp.
    /// With `descriptors`, which become bubblewrap's 4 and up, small files of /etc are copied through more
    /// of them. That is quicker, since bubblewrap reads the whole mount table again after each mount.
    explicit Mounts(std::vector<Fd>* descriptors = nullptr);

    void bind(const Bind& bind);
    /// The same for a small read-only file straight under /etc, by a copy where that gives the same view.
    void bindOrCopy(const Bind& bind, std::vector<Fd>& descriptors);
    void addSymlink(const fs::path& target, const fs::path& link);
    /// Lays an empty folder over a host folder that a system mount would show.
    void cover(const fs::path& folder);

    /// Whether a host path appears inside under its own name.
    bool shows(const fs::path& path) const;

    const std::vector<std::string>& arguments() const { return m_arguments; }
    Json landlock() const;

private:
    void add(std::initializer_list<std::string> arguments);

    std::vector<std::string> m_arguments;
    std::vector<std::string> m_read;
    std::vector<std::string> m_write;
    std::vector<std::pair<fs::path, bool>> m_shown; ///< Later entries lie over earlier ones.
};

} // namespace nodgate::runtime
