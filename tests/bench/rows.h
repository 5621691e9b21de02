#pragma once

#include "core/base/error.h"
#include "core/base/files.h"
#include "tests/bench_support/figures.h"
#include "tests/bench_support/programs.h"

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

} // namespace nodgate::bench
