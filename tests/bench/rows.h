#pragma once

#include "core/base/error.h"
#include "core/base/files.h"

#include <functional>
#include <optional>
#include <vector>

// To add rows to the table, add a file NAME_rows.cpp that defines a `Group`; see download_rows.cpp.
// Work that must run inside a sandbox is an `Errand`.

namespace nodgate::bench {

struct Row {
    std::string work;
    std::string ours;
    std::string peers;
    std::string ratio;
    std::string target;
    std::optional<bool> holds; ///< Absent where a figure that it needs is missing.
};

/// What a group measures with.
struct Bench {
    fs::path folder; ///< The group's own, empty, on the disk that is measured. It is removed afterwards.
    int seconds;     ///< How long a timed figure should take, all rounds together.
    std::function<void(const Row&)> add;
    std::function<void(const std::string&)> note; ///< A sentence for below the table; each is shown once.
};

/// Rows that are measured together. Defining one at namespace scope puts it in the table.
struct Group {
    enum class When { Always, Named };

    /// Groups run by rising `place`. One that throws gets a row that says why, and the rest go on.
    Group(std::string groupName, int groupPlace, std::function<void(Bench&)> measureRows,
          When runs = When::Always);
    static std::vector<const Group*>& all();

    std::string name;
    int place;
    std::function<void(Bench&)> measure;
    When when;
};

/// `nodgate-bench NAME WORDS...`, for a group to start as an agent or as a peer's child.
struct Errand {
    Errand(std::string errandName, std::function<void(const std::vector<std::string>& words)> body);
    static std::vector<const Errand*>& all();

    std::string name;
    std::function<void(const std::vector<std::string>&)> run;
};

struct Cost {
    double seconds = 0;
    double megabytes = 0;
};

/// Whether ten times the work costs no more than ten times as much.
Row growthRow(const std::string& work, const Cost& usual, const Cost& tenfold);

/// Throws after Ctrl-C. That does not reach the peers, so it takes effect here, where unwinding stops them.
void stopIfInterrupted();
void noticeInterruptions();

/// Such as "12,345" or "0.25".
std::string figure(double value, int decimals = 0);
/// Such as "12.3×".
std::string times(double ratio);
/// The value that `share` (0 to 1) of the samples do not exceed. There must be some.
double percentile(std::vector<double> samples, double share);
double median(std::vector<double> samples);

} // namespace nodgate::bench
