#include "runtimes/runtime/runtime.h"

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

std::string valueOf(const Environment& environment, const std::string& name) {
    const auto found = environment.find(name);
    return found != environment.end() ? found->second : "";
}

} // namespace nodgate::runtime
