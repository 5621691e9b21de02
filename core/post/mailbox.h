#pragma once

#include "core/base/files.h"

#include <optional>
#include <set>
#include <vector>

namespace nodgate::post {

/// The envelopes for one recipient, a file each, which it never reads into. Failures throw an Error.
class Mailbox {
public:
    static constexpr std::size_t mostWaiting = 256;
    /// So that one run cannot keep the others out.
    static constexpr std::size_t mostFromOneRun = 64;
    static constexpr std::size_t mostKept = 256;

    struct Entry {
        std::string name;
        std::string envelope; ///< Empty where the file cannot be read, or is too large to be one.
    };

    explicit Mailbox(fs::path folder) : m_folder(std::move(folder)) {}

    /// Throws where no more from that run may wait.
    void requireRoom(const std::string& senderRun) const;
    /// It is on disk when this returns.
    void put(const std::string& senderRun, std::string_view envelope) const;
    /// The oldest that waits.
    std::optional<Entry> first() const;
    /// Takes an entry out. One that is kept can be offered again, to a node's next attempt.
    void settle(const std::string& name, bool keep) const;
    /// Lets the kept ones wait again, but for those with these digests.
    void offerKept(const std::set<std::string>& except) const;

private:
    std::vector<std::string> namesEndingIn(std::string_view ending) const;
    std::string envelopeIn(const std::string& name) const;

    fs::path m_folder;
};

} // namespace nodgate::post
