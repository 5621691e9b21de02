#include "runtimes/browser/browser.h"

#include "core/base/error.h"
#include "runtimes/browser/address.h"
#include "runtimes/browser/chromium.h"
#include "runtimes/browser/profiles.h"

#include <algorithm>

namespace nodgate::runtime {

std::string Browser::description() const {
    return "A sandbox, with Chromium behind the same gate. Forms, uploads and downloads ask first.";
}

std::vector<Control> Browser::controls(const Options& options, const Environment& userEnvironment) const {
    std::vector<Control> all = Sandbox::controls(options, userEnvironment);
    if (!options.remote.empty()) {
        Control& network = *std::ranges::find(all, "network", &Control::name);
        network.level = Control::Level::Cooperative;
        network.detail =
            "The agent's only exit is the gate, but the remote browser has a network of its own. "
            "The requests that it reports are judged.";
    }
    all.push_back({"browser", "Browser", Control::Level::Cooperative,
                   "Forms, uploads and downloads are judged. A script can move the same data in other ways, "
                   "which meet only the network's rules."});
    return all;
}

void Browser::configure(Options& options, const fs::path& source, const Environment& userEnvironment,
                        std::vector<std::string>& warnings) const {
    Sandbox::configure(options, source, userEnvironment, warnings);
    if (std::ranges::count(options.ports, devToolsPort, &Port::inside) > 0) {
        throw badInput("port " + std::to_string(devToolsPort) + " is the browser's, and is never published",
                       "Give your server another port.");
    }
    if (!options.browserProfile.empty()) {
        checkProfileName(options.browserProfile);
    }
    if (options.remote.empty()) {
        requireChromium(userEnvironment);
        return;
    }
    BrowserAddress::parse(options.remote);
    if (!options.browserProfile.empty()) {
        throw badInput("--browser-profile does not apply to a remote browser, which has its own",
                       "Leave one of the two out.");
    }
}

std::vector<Check> Browser::probe(const Environment& userEnvironment) const {
    try {
        return {{"chromium", "Chromium", true, requireChromium(userEnvironment), "", false}};
    } catch (const Error& error) {
        return {{"chromium", "Chromium", false, error.what(), error.remedy(), false}};
    }
}

Launch Browser::prepare(const Request& request) const {
    Launch launch = Sandbox::prepare(request);
    const std::string place = "://127.0.0.1:" + std::to_string(devToolsPort);
    // The last two are what Playwright MCP and Skyvern read of their own accord.
    for (const char* name :
         {"NODGATE_CDP_URL", "PLAYWRIGHT_MCP_CDP_ENDPOINT", "BROWSER_REMOTE_DEBUGGING_URL"}) {
        launch.environment[name] = "http" + place;
    }
    launch.environment["BROWSER_TYPE"] = "cdp-connect";
    launch.environment["NODGATE_CDP_WS_URL"] = "ws" + place + "/devtools/browser";
    launch.environment["NODGATE_DOWNLOADS"] = downloadsInside;
    return launch;
}

} // namespace nodgate::runtime
