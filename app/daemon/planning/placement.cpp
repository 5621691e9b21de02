#include "app/daemon/planning/placement.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace nodgate::server {
namespace {

/// Ends an address of which the settings hold only the host.
constexpr const char* withheldMark = "/…";

/// "$NAME" stands for a variable of the launching environment, which no file keeps.
std::string remoteNamed(const std::string& given, const runtime::Environment& environment) {
    if (given.ends_with(withheldMark)) {
        throw badInput("the earlier run's browser was at " + given + ", whose whole address is not kept",
                       "Give --remote again.");
    }
    if (!given.starts_with('$')) {
        return given;
    }
    std::string value(trimmed(runtime::valueOf(environment, given.substr(1))));
    if (value.empty()) {
        throw badInput("--remote names the variable " + revealed(given.substr(1)) + ", which is not set",
                       "Set it, or give the address itself.");
    }
    return value;
}

} // namespace

void planPlacement(Plan& plan, const Json& params) {
    const std::string name = plan.runtime->name();
    const bool browser = plan.runtime->hasBrowser();
    const std::string given(trimmed(params["remote"].str()));
    if (!given.empty() && !plan.runtime->elsewhere() && !browser) {
        throw badInput("--remote does not apply to the " + name + " runtime",
                       "Leave it out, or add --runtime remote.");
    }
    if (!params["browser_profile"].str().empty() && !browser) {
        throw badInput("--browser-profile does not apply to the " + name + " runtime",
                       "Leave it out, or add --runtime browser.");
    }
    plan.options.remote = remoteNamed(given, plan.userEnvironment);
    plan.options.browserProfile = params["browser_profile"].str();
    if (browser && !given.empty() && !given.starts_with('$')) {
        plan.settings.set("remote", recordedRemote(plan) + withheldMark);
    }
}

std::string recordedRemote(const Plan& plan) {
    const std::string& address = plan.options.remote;
    if (!plan.runtime->hasBrowser()) {
        return address;
    }
    const std::size_t scheme = address.find("://");
    if (scheme == std::string::npos) {
        return {};
    }
    const std::string rest = address.substr(scheme + 3);
    const std::string authority = rest.substr(0, rest.find_first_of("/?#"));
    return address.substr(0, scheme + 3) + authority.substr(authority.rfind('@') + 1);
}

} // namespace nodgate::server
