#pragma once

#include "core/base/error.h"
#include "core/grants/grant.h"

#include <functional>

namespace nodgate::grants {

/// Every grant in force. Those that outlast their run are kept in a file. Where that file cannot be
/// read, none of them applies, and it is never written. Callers pass the time.
class Book {
public:
    static constexpr std::size_t mostGrants = 1000;

    Book(fs::path file, std::function<void()> changed);

    /// The ids of grants that together cover all of `needs`; empty where they do not.
    std::vector<std::string> covering(const Terms& needs, const Standing& standing, std::int64_t nowMs) const;
    void countUse(const std::vector<std::string>& ids);
    /// Gives it an id. Throws, and changes nothing, where it cannot be kept.
    Grant add(Grant grant);
    /// Null where there is none. The pointer lasts until the next change.
    const Grant* find(std::string_view id) const;
    /// Takes effect at once; save() makes it last.
    void remove(std::string_view id);
    void endRun(const std::string& run);
    /// Also ends a timed grant from the future: the clock has been set back, so its age is unknown.
    void expire(std::int64_t nowMs);
    /// The clock has been set by so much. Each timed grant keeps the time that it had left.
    void moveTimes(std::int64_t stepMs);
    std::optional<std::int64_t> nextExpiry() const;

    /// Writes what has changed since the last time. Throws where it cannot.
    void save();
    /// Tries again to read a file that could not be read, and returns what is still wrong.
    std::optional<Error> check();
    /// Oldest first.
    Json toJson() const;

private:
    void load();
    void eraseWhere(const std::function<bool(const Grant&)>& chosen);

    fs::path m_file;
    std::function<void()> m_changed;
    std::vector<Grant> m_grants;
    std::optional<Error> m_problem;
    bool m_unsaved = false;
};

} // namespace nodgate::grants
