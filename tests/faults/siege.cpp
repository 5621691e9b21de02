#include "tests/faults/siege.h"

#include "core/base/text.h"
#include "tests/faults/processes.h"

#include <QDeadlineTimer>
#include <QElapsedTimer>

namespace nodgate::test {
namespace {

constexpr int passerSteps = 3;
/// A run that stays is replaced this far on, which keeps its checks cheap.
constexpr int residentSteps = 60;

} // namespace

std::mt19937 seededForFaults() {
    const auto seed = static_cast<unsigned>(parseInteger(environmentValue("NODGATE_FAULT_SEED")).value_or(1));
    qInfo("NODGATE_FAULT_SEED=%u", seed);
    return std::mt19937(seed);
}

Siege::Siege(Yard& yard, const std::vector<std::vector<std::string>>& residents) : m_yard(yard) {
    for (const std::vector<std::string>& options : residents) {
        moveIn(m_residents.emplace_back(Resident{options}));
    }
    QElapsedTimer timer;
    timer.start();
    const std::string first = pass([] {});
    m_passageMs = timer.elapsed();
    checkPasser(first, false);
}

std::function<std::vector<pid_t>()> Siege::workers(const std::vector<std::string>& names) {
    return [this, names] { return descendantsNamed(m_yard.daemon(), names); };
}

void Siege::moveIn(Resident& resident) {
    resident.name = "stays-" + std::to_string(++m_names);
    std::vector<std::string> options = resident.options;
    options.emplace_back("--detach");
    m_yard.home.output(m_yard.arguments(resident.name, options));
    insist(m_yard.goesOn(resident.name), "it has ended at once: " + m_yard.record(resident.name).dump());
}

void Siege::moveOut(const std::string& name) {
    m_yard.call("run.stop", Json::object({{"run", name}}));
    m_yard.checkEvidence(name);
    m_yard.call("run.remove", Json::object({{"run", name}, {"force", true}}));
}

std::string Siege::pass(const std::function<void()>& meanwhile) {
    std::string name = "passes-" + std::to_string(++m_names);
    QProcess client;
    start(client, m_yard.home.command(m_yard.arguments(
                      name, {"--runtime", m_random() % 2 == 0 ? "sandbox" : "worktree"}, passerSteps)));
    client.closeWriteChannel();
    meanwhile();
    m_yard.await([&] { return client.state() == QProcess::NotRunning; }, "the client of " + name);
    const Outcome outcome = finish(client);
    insist(outcome.status == 0 || (outcome.status > 0 && !outcome.err.empty()),
           name + " gave " + std::to_string(outcome.status) + " and no reason");
    return name;
}

void Siege::checkPasser(const std::string& name, bool mayBeInterrupted) {
    if (m_yard.record(name).isNull()) {
        insist(m_yard.reached(name) == 0, name + " has worked, and is not listed");
        return;
    }
    const Json run = m_yard.awaitSeal(name);
    if (const std::int64_t status = run["exit_code"].integer(); status != 0) {
        if (status != static_cast<int>(Error::Kind::CannotStart)) {
            insist(mayBeInterrupted, "it should have gone on: " + run.dump());
            m_yard.checkShownInterrupted(name);
        }
        m_yard.checkEvidence(name);
        m_yard.resume(name);
        insist(m_yard.awaitSeal(name)["exit_code"].integer() == 0, name + " failed after its resume");
    }
    moveOut(name);
}

void Siege::strike(const Plan& plan) {
    const std::int64_t momentMs = m_passageMs * static_cast<std::int64_t>(m_random() % 1000) / 1000;
    const std::size_t choice = m_random();
    const QDeadlineTimer moment(momentMs);
    constexpr int lastMs = 30; // Finer than await() can wait.
    m_yard.await([&] { return moment.remainingTime() < lastMs; }, "the moment");
    QTest::qSleep(static_cast<int>(moment.remainingTime()) + 1);
    m_yard.await(
        [&] {
            const std::vector<pid_t> victims = plan.victims();
            return !victims.empty() && killOwn(victims[choice % victims.size()]);
        },
        "a process to kill");
    m_yard.checkSupervision();
}

std::size_t Siege::checkResidents(const Plan& plan) {
    std::size_t interrupted = 0;
    for (Resident& resident : m_residents) {
        if (!m_yard.goesOn(resident.name)) {
            insist(++interrupted <= plan.mostInterrupted,
                   "it should have gone on: " + m_yard.record(resident.name).dump());
            m_yard.checkShownInterrupted(resident.name);
            m_yard.checkEvidence(resident.name);
            m_yard.resume(resident.name);
        }
    }
    return interrupted;
}

int Siege::kill(int times, const Plan& plan) {
    std::size_t interrupted = 0;
    for (int round = 1; round <= times; ++round) {
        const std::string fault = errorOf([&] {
            for (Resident& resident : m_residents) {
                if (m_yard.reached(resident.name) > residentSteps) {
                    moveOut(resident.name);
                    moveIn(resident);
                }
                m_yard.acknowledge(resident.name);
            }
            plan.before();
            checkPasser(pass([&] { strike(plan); }), plan.mostInterrupted > 0);
            plan.after();
            interrupted += checkResidents(plan);
            m_yard.checkSupervision();
            m_yard.checkNoOrphans();
        });
        insist(fault.empty(), "kill " + std::to_string(round) + ": " + fault);
    }
    return static_cast<int>(interrupted);
}

void Siege::lift() {
    for (const Resident& resident : m_residents) {
        moveOut(resident.name);
    }
    m_yard.checkSupervision();
}

} // namespace nodgate::test
