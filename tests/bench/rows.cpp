#include "tests/bench/rows.h"

#include <algorithm>

namespace nodgate::bench {

Group::Group(std::string groupName, int groupPlace, std::function<void(Bench&)> measureRows, When runs)
    : name(std::move(groupName)), place(groupPlace), measure(std::move(measureRows)), when(runs) {
    all().insert(std::ranges::upper_bound(all(), place, {}, &Group::place), this);
}

std::vector<const Group*>& Group::all() {
    static std::vector<const Group*> groups;
    return groups;
}

Errand::Errand(std::string errandName, std::function<void(const std::vector<std::string>&)> body)
    : name(std::move(errandName)), run(std::move(body)) {
    all().push_back(this);
}

std::vector<const Errand*>& Errand::all() {
    static std::vector<const Errand*> errands;
    return errands;
}

Row growthRow(const std::string& work, const Cost& usual, const Cost& tenfold) {
    constexpr double noise = 1.1; // Rounds of the same work differ by about this much.
    const auto text = [](const Cost& cost) {
        return figure(cost.seconds, 2) + " s, " + figure(cost.megabytes) + " MB";
    };
    const double time = tenfold.seconds / usual.seconds;
    const double size = tenfold.megabytes / usual.megabytes;
    return {.work = work,
            .ours = text(tenfold),
            .peers = "a tenth of them: " + text(usual),
            .ratio = times(time) + " the time; " + times(size) + " the memory",
            .target = "no more than 10×, give or take a tenth",
            .holds = std::max(time, size) <= 10 * noise};
}

} // namespace nodgate::bench
