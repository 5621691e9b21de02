#include "app/cli/verb.h"
#include "core/policy/policy.h"

namespace nodgate::cli {
namespace {

int runPolicyShow(const Arguments& arguments) {
    const policy::Policy effective = policy::load(arguments.operands.front(), {});
    for (const std::string& warning : policy::warnings(effective)) {
        tell("warning: " + warning);
    }
    print(policy::canonicalText(effective));
    return 0;
}

[[maybe_unused]] const bool policyShowAdded = add(
    {"policy show", "FILE|PRESET", "Print the effective policy in its canonical form", {}, runPolicyShow});

} // namespace
} // namespace nodgate::cli
