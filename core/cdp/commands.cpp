// Which commands an agent may give.

#include "core/cdp/commands.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/operations/words.h"

#include <algorithm>
#include <array>

namespace nodgate::cdp {
namespace {

// Listed, so that a domain of a later Chromium is refused until someone has looked at it.
constexpr std::string_view openDomains =
    "Accessibility Animation Audits Autofill BackgroundService Browser CacheStorage Console CSS Debugger "
    "DeviceAccess DeviceOrientation DOM DOMDebugger DOMSnapshot DOMStorage Emulation EventBreakpoints FedCm "
    "Fetch HeadlessExperimental HeapProfiler IndexedDB Input Inspector IO LayerTree Log Media Memory Network "
    "Overlay Page Performance PerformanceTimeline Preload Profiler Runtime Schema Security ServiceWorker "
    "Storage SystemInfo Target Tracing WebAudio WebAuthn WebMCP";

// These carry commands past the guard, hand the browser code of its own, or end it.
constexpr std::string_view closedMethods =
    "Browser.crash Browser.crashGpuProcess Browser.executeBrowserCommand Page.addCompilationCache "
    "Target.exposeDevToolsProtocol Target.openDevTools Target.sendMessageToTarget Target.setRemoteLocations";

} // namespace

bool isWebAddress(std::string_view url) {
    const std::string start = toLower(url.substr(0, 16));
    return std::ranges::any_of(std::array{"http://", "https://", "about:blank", "data:", "blob:http"},
                               [&start](const char* scheme) { return start.starts_with(scheme); });
}

void screen(Envelope& command) {
    const std::string& method = command.method;
    if (!operations::isListed(openDomains, method.substr(0, method.find('.'))) ||
        operations::isListed(closedMethods, method)) {
        throw refused("nodgate does not pass " + method + " on to the browser");
    }
    if (operations::isListed("Page.navigate Target.createTarget Network.loadNetworkResource", method)) {
        const Json params = readJson(command.params);
        if (!params["url"].isString() ||
            !(params["url"].str().empty() || isWebAddress(params["url"].str()))) {
            throw refused("nodgate lets the browser open only http, https, data and about:blank",
                          "Serve your files on localhost.");
        }
        command.params = params.dump();
    }
}

} // namespace nodgate::cdp
