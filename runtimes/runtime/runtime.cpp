#include "runtimes/runtime/runtime.h"

#include "core/base/error.h"
#include "runtimes/runtime/limits.h"
#include "runtimes/runtime/ports.h"

#include <array>

namespace nodgate::runtime {

Json Control::toJson() const {
    constexpr std::array levels{"enforced", "cooperative", "off"};
    return Json::object({{"name", name},
                         {"title", title},
                         {"level", levels.at(static_cast<std::size_t>(level))},
                         {"detail", detail}});
}

Json Check::toJson() const {
    return Json::object({{"name", name},
                         {"title", title},
                         {"ok", ok},
                         {"required", required},
                         {"detail", detail},
                         {"remedy", ok ? "" : remedy}});
}

void Runtime::configure(Options& options, const fs::path& /*source*/, const Environment& /*userEnvironment*/,
                        std::vector<std::string>& warnings) const {
    if (!options.image.empty()) {
        throw badInput("--image does not apply to the " + name() + " runtime",
                       "Leave it out, or add --runtime container.");
    }
    checkPorts(options.ports, isolated());
    options.settled.whyUnlimited = "only the container runtime sets limits";
    warnOfUnenforcedLimits(options, warnings);
}

} // namespace nodgate::runtime
