#include "core/proxy/commands/clearances.h"

#include <unistd.h>

#include <algorithm>
#include <ctime>

namespace nodgate::proxy {
namespace {

constexpr std::int64_t passSeconds = std::int64_t{15} * 60;
constexpr std::size_t mostPasses = 256;
constexpr std::size_t mostOpenClearances = 8192;

/// On the clock of Process::start.
std::int64_t ticksSinceBoot(std::int64_t secondsAgo = 0) {
    const std::int64_t perSecond = ::sysconf(_SC_CLK_TCK);
    timespec now{};
    ::clock_gettime(CLOCK_BOOTTIME, &now);
    return (now.tv_sec - secondsAgo) * perSecond + now.tv_nsec * perSecond / 1'000'000'000;
}

bool asksOnly(const policy::Decision& decision, const auto& isAnswered) {
    return decision.verdict == Verdict::Ask && decision.findings.empty() && isAnswered(decision.rule) &&
           std::ranges::all_of(decision.alsoAsking, isAnswered);
}

bool isStartOf(const policy::AskedCommand& approved, const policy::AskedCommand& started) {
    const auto [left, right] = std::ranges::mismatch(approved.words, started.words);
    return left == approved.words.end() && (!approved.whole || right == started.words.end());
}

} // namespace

void Clearances::issuePass(const policy::AskedCommand& command, bool repeats, Clearance clearance) {
    // A command whose very program is unknown would be a pass for anything.
    if (!command.words.empty()) {
        m_passes.push_front({command, repeats, std::move(clearance), ticksSinceBoot()});
        m_passes.resize(std::min(m_passes.size(), mostPasses));
    }
}

const Clearance* Clearances::redeem(const Lineage& lineage, const policy::Decision& decision) {
    m_passes.remove_if(
        [oldest = ticksSinceBoot(passSeconds)](const Pass& pass) { return pass.issued < oldest; });
    if (lineage.empty()) {
        return nullptr;
    }
    const auto pass = std::ranges::find_if(m_passes, [&](const Pass& each) {
        // A word that the line left open may have brought in a rule that nobody has answered.
        const auto isAnswered = [&each](const std::string& rule) {
            return rule == "commands.default" || std::ranges::count(each.clearance.rules, rule) > 0;
        };
        return (!each.shell || std::ranges::count(lineage, *each.shell) > 0) &&
               asksOnly(decision, isAnswered) &&
               std::ranges::any_of(decision.asked,
                                   [&](const auto& started) { return isStartOf(each.command, started); });
    });
    if (pass == m_passes.end()) {
        return nullptr;
    }
    Clearance clearance = pass->clearance;
    clearance.rules = decision.alsoAsking;
    clearance.rules.push_back(decision.rule);
    open(lineage.front(), std::move(clearance));
    if (!pass->repeats) {
        m_passes.erase(pass);
    } else if (!pass->shell) {
        // The eldest process that is younger than the approval runs the approved line.
        const auto older = std::find_if(lineage.begin() + 1, lineage.end(),
                                        [&pass](const Process& each) { return each.start < pass->issued; });
        pass->shell = older[-1];
    }
    return covering(lineage, decision);
}

void Clearances::open(const Process& process, Clearance clearance) {
    if (m_open.size() >= mostOpenClearances) {
        // Most have ended long ago. One that lives is asked about again.
        std::vector<std::int64_t> starts;
        for (const auto& entry : m_open) {
            starts.push_back(entry.first.start);
        }
        std::ranges::sort(starts);
        std::erase_if(m_open, [middle = starts[starts.size() / 2]](const auto& entry) {
            return entry.first.start <= middle;
        });
    }
    if (!clearance.outlets.empty()) {
        m_senders.insert(process);
    }
    m_open.emplace(process, std::move(clearance));
}

const Clearance* Clearances::find(const Lineage& lineage, const auto& fits) const {
    for (const Process& process : lineage) {
        for (auto [entry, end] = m_open.equal_range(process); entry != end; ++entry) {
            if (fits(entry->second)) {
                return &entry->second;
            }
        }
    }
    return nullptr;
}

const Clearance* Clearances::above(const Lineage& lineage) const {
    return find(lineage, [](const Clearance&) { return true; });
}

const Clearance* Clearances::covering(const Lineage& lineage, const policy::Decision& decision) const {
    return find(lineage, [&](const Clearance& each) {
        const bool delegated = !each.delegate.empty() && decision.asked.size() == 1 &&
                               isStartOf({each.delegate, false}, decision.asked.front());
        return asksOnly(decision, [&](const std::string& rule) {
            return delegated || std::ranges::count(each.rules, rule) > 0;
        });
    });
}

const Clearance* Clearances::covering(const Lineage& lineage, const policy::Decision& decision,
                                      const HttpRequest& request) const {
    const auto isNetworkRule = [](const std::string& rule) {
        return rule == "network.default" || rule.find("network.rules[") != std::string::npos;
    };
    return !asksOnly(decision, isNetworkRule) ? nullptr : find(lineage, [&request](const Clearance& each) {
        return std::ranges::any_of(each.outlets,
                                   [&request](const Outlet& outlet) { return outlet.takes(request); });
    });
}

Json Clearances::senders() const {
    Json list = Json::array();
    for (const Process& process : m_senders) {
        list.push(Json::array({process.number, process.start}));
    }
    return list;
}

bool Clearances::awaitsSender() const {
    return std::ranges::any_of(m_passes, [](const Pass& pass) {
        return !pass.clearance.outlets.empty() && pass.issued >= ticksSinceBoot(passSeconds);
    });
}

void Clearances::forget(const Lineage& ended) {
    for (const Process& process : ended) {
        m_open.erase(process);
        m_senders.erase(process);
    }
}

} // namespace nodgate::proxy
