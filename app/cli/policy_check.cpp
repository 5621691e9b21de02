#include "app/cli/verb.h"
#include "core/base/text.h"
#include "core/policy/policy.h"

namespace nodgate::cli {
namespace {

int runPolicyCheck(const Arguments& arguments) {
    const std::string& file = arguments.operands.front();
    for (const std::string& warning : policy::warnings(policy::load(file, {}))) {
        tell("warning: " + warning);
    }
    print(revealed(file) + " is a valid policy.\n");
    return 0;
}

[[maybe_unused]] const bool policyCheckAdded =
    add({"policy check", "FILE", "Check a policy file for mistakes", {}, runPolicyCheck});

} // namespace
} // namespace nodgate::cli
