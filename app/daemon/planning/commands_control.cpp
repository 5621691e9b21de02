#include "app/daemon/planning/commands_control.h"

namespace nodgate::server {

runtime::Control commandsControl(const Plan& plan, const policy::Policy& policy) {
    using enum runtime::Control::Level;
    const auto control = [](runtime::Control::Level level, std::string detail) {
        return runtime::Control{"commands", "Commands", level, std::move(detail)};
    };
    const bool hooked = plan.hooks != nullptr;
    if (!plan.runtime->isolated() && !hooked) {
        return control(Off, "Outside a sandbox or container, only an agent's hooks report commands, and this "
                            "run has none.");
    }
    if (policy.mode == policy::Mode::Audit) {
        return control(Off, "Audit mode records commands, and stops none.");
    }
    if (!plan.runtime->isolated()) {
        return control(Cooperative,
                       "The agent's hooks bring its tool calls here. A repository's settings can "
                       "switch them off, and what a command starts in turn is not seen.");
    }
    return control(
        Cooperative,
        std::string(hooked ? "Tool calls come through the agent's hooks. " : "") +
            "Every program is judged as it starts. Shell builtins, a renamed copy of a program and "
            "arguments that change after the verdict get past that.");
}

} // namespace nodgate::server
