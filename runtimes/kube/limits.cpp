#include "runtimes/kube/limits.h"

#include "core/base/text.h"

#include <sstream>

namespace nodgate::kube {

const char* const limitsScript = R"(cd "$1" 2>/dev/null || exit 0
if [ -e cgroup.controllers ]; then set -- memory.max cpu.max
else set -- memory/memory.limit_in_bytes cpu/cpu.cfs_quota_us cpu/cpu.cfs_period_us; fi
for file; do read -r value <"$file" || value=none; printf '%s ' "$value"; done 2>/dev/null)";

provider::Assurance judgeLimits(const provider::Order& order, std::string_view printed) {
    std::vector<std::string> words = split(trimmed(printed), ' ');
    words.resize(3);
    const auto amount = [&words](std::size_t index) {
        return static_cast<double>(parseInteger(words[index]).value_or(0));
    };
    std::vector<std::string> missing;
    if (amount(1) <= 0 || amount(2) <= 0 || amount(1) / amount(2) > order.cpus + 0.001) {
        missing.emplace_back("CPU");
    }
    if (amount(0) <= 0 || amount(0) > static_cast<double>(order.memoryBytes)) {
        missing.emplace_back("memory");
    }
    std::ostringstream asked;
    asked << order.cpus << " CPUs and " << (order.memoryBytes >> 20) << " MiB";
    if (missing.empty()) {
        return {true, "The pod's cgroup holds it to " + asked.str() + "."};
    }
    return {false, "The pod has limits of " + asked.str() + ", but its cgroup does not show that of " +
                       join(missing, " or ") + "."};
}

} // namespace nodgate::kube
