// Watching a run's browser and taking it over, and the kept profiles.

#include "app/daemon/methods/methods.h"
#include "app/daemon/planning/runtimes.h"

#include <algorithm>

namespace nodgate::server {
namespace {

BrowserSession& browserOf(const Invocation& in) {
    Run& run = in.run();
    if (!runtimeNamed(run.record()["runtime"].str()).hasBrowser()) {
        throw refused("run " + run.id() + " has no browser", "Start one with --runtime browser.");
    }
    return *run.execution().gate().browser();
}

void takeOverBrowser(const Invocation& in) {
    in.requirePerson();
    if (!in.params["on"].isBool()) {
        throw badInput("`on` is neither true nor false");
    }
    browserOf(in).takeOver(in.params["on"].boolean(), in.connection.identity, in.call);
}

void listBrowserProfiles(const Invocation& in) {
    Json profiles = Json::array();
    for (const std::string& name : runtime::keptProfileNames(in.supervisor.services().paths)) {
        Json profile = Json::object({{"name", name}, {"run", ""}});
        for (const auto& run : in.supervisor.runs()) {
            if (run->gate() != nullptr && run->record()["browser_profile"].str() == name) {
                profile.set("run", run->id());
            }
        }
        profiles.push(std::move(profile));
    }
    in.call.reply(Json::object({{"profiles", profiles}}));
}

void removeBrowserProfile(const Invocation& in) {
    in.requirePerson();
    const Paths& paths = in.supervisor.services().paths;
    const std::string& name = in.params["name"].str();
    runtime::checkProfileName(name);
    if (std::ranges::count(runtime::keptProfileNames(paths), name) == 0) {
        throw refused("there is no browser profile " + name, "`nodgate browser profiles` lists them.");
    }
    loop::inBackground(
        [call = in.call, held = std::make_shared<runtime::KeptProfile>(paths, name)]() -> loop::Callback {
            std::error_code fault;
            fs::remove_all(held->folder(), fault);
            return [call, fault, folder = held->folder()] {
                fault ? call.fail(refused("cannot remove " + folder.string() + ": " + fault.message()))
                      : call.reply();
            };
        });
}

} // namespace

MethodTable browserMethods() {
    using In = const Invocation&;
    return {
        {"browser.watch",
         [](In in) {
             in.requirePerson();
             browserOf(in).watch(in.connection, true);
             in.call.reply();
         }},
        {"browser.unwatch",
         [](In in) {
             if (in.run().running()) {
                 browserOf(in).watch(in.connection, false);
             }
             in.call.reply();
         }},
        {"browser.takeOver", takeOverBrowser},
        {"browser.input",
         [](In in) {
             in.requirePerson();
             browserOf(in).input(in.params["input"]);
             in.call.reply();
         }},
        {"browser.screenshot",
         [](In in) {
             in.requirePerson();
             browserOf(in).screenshot(in.connection.identity, in.call);
         }},
        {"browser.profiles", listBrowserProfiles},
        {"browser.removeProfile", removeBrowserProfile},
    };
}

} // namespace nodgate::server
