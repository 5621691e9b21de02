#pragma once

#include "core/base/files.h"
#include "core/base/json.h"

#include <map>

namespace nodgate::trust {

/// The sums of an identity's runs, and of those of its delegates.
struct Tally {
    std::int64_t runs = 0;
    std::int64_t clean = 0;
    std::int64_t points = 0;

    /// 0 to 100; 50 with no runs.
    std::int64_t score() const { return 100 * (clean + 5) / (clean + points + 10); }
};

/// Adds up the `conduct` of sealed runs, so that no start reads a receipt.
class Scores {
public:
    /// `removed` is the file that keeps the conduct of runs that were removed.
    explicit Scores(fs::path removed);

    /// Counts a run's record, in place of any earlier one of that run.
    void count(const Json& record);
    /// Makes the run count for good. Call it before its evidence goes. Throws where it cannot be stored.
    void keep(const Json& record) const;

    /// `key` is an identity's public key.
    Tally tallyOf(const std::string& key) const;

private:
    struct Entry {
        std::vector<std::string> keys;
        Tally tally;
    };

    void add(const Entry& entry, int sign);

    fs::path m_removed;
    std::map<std::string, Entry> m_runs;
    std::map<std::string, Tally> m_tallies;
};

} // namespace nodgate::trust
