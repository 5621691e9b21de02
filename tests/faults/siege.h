#pragma once

#include "tests/faults/yard.h"

#include <random>

namespace nodgate::test {

/// $NODGATE_FAULT_SEED, or a fixed one. It is printed.
std::mt19937 seededForFaults();

/// Kills processes at seeded moments. Meanwhile some runs stay and work, and one passes from its start to
/// its seal. After each kill, every run is checked, and each that was interrupted is resumed.
class Siege {
public:
    /// One run stays for each list of options.
    Siege(Yard& yard, const std::vector<std::vector<std::string>>& residents);

    struct Plan {
        /// The processes to choose from. While there are none, the moment is put off.
        std::function<std::vector<pid_t>()> victims;
        /// How many of the runs that stay may be interrupted by one kill.
        std::size_t mostInterrupted = 0;
        std::function<void()> before = [] {};
        std::function<void()> after = [] {};
    };

    /// The daemon's descendants that run one of these programs.
    std::function<std::vector<pid_t>()> workers(const std::vector<std::string>& names);
    /// Returns how often a run that stays was interrupted.
    int kill(int times, const Plan& plan);
    /// Stops the runs, and checks them once more.
    void lift();

private:
    struct Resident {
        std::vector<std::string> options;
        std::string name;
    };

    void moveIn(Resident& resident);
    void moveOut(const std::string& name);
    /// Returns its name, once its client has ended. `meanwhile` is called once it has been launched.
    std::string pass(const std::function<void()>& meanwhile);
    void checkPasser(const std::string& name, bool mayBeInterrupted);
    void strike(const Plan& plan);
    std::size_t checkResidents(const Plan& plan);

    Yard& m_yard;
    std::mt19937 m_random = seededForFaults();
    std::vector<Resident> m_residents;
    int m_names = 0;
    std::int64_t m_passageMs = 0; ///< How long an undisturbed passing run takes here.
};

} // namespace nodgate::test
