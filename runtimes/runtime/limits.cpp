#include "runtimes/runtime/limits.h"

#include "core/base/text.h"

namespace nodgate::runtime {
namespace {

/// Those of the limits asked for that hold, or those that do not.
std::string limitsThat(bool hold, const Options& options) {
    std::vector<std::string> limits;
    if (options.cpus > 0 && options.settled.limitsCpus == hold) {
        limits.push_back(Json(options.cpus).dump() + " CPUs");
    }
    if (options.memoryBytes > 0 && options.settled.limitsMemory == hold) {
        limits.push_back(std::to_string(options.memoryBytes >> 20) + " MiB of memory");
    }
    return join(limits, " and ");
}

std::string unenforcedSentence(const Options& options) {
    const std::string limits = limitsThat(false, options);
    return limits.empty()
               ? ""
               : "The limit of " + limits + " is not enforced: " + options.settled.whyUnlimited + ".";
}

} // namespace

Control resourcesControl(const Options& options) {
    const std::string held = limitsThat(true, options);
    const std::string holds = held.empty() ? "" : "The run is limited to " + held + ".";
    const std::string fails = unenforcedSentence(options);
    const std::string detail(trimmed(fails + " " + holds));
    return {"resources", "Resources",
            fails.empty() && !holds.empty() ? Control::Level::Enforced : Control::Level::Off,
            detail.empty() ? "No limit is set on CPU or memory." : detail};
}

void warnOfUnenforcedLimits(const Options& options, std::vector<std::string>& warnings) {
    if (std::string sentence = unenforcedSentence(options); !sentence.empty()) {
        warnings.push_back(std::move(sentence));
    }
}

} // namespace nodgate::runtime
