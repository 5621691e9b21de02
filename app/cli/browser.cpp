#include "app/cli/session.h"
#include "core/base/files.h"

namespace nodgate::cli {
namespace {

int takeScreenshot(const Arguments& arguments) {
    const rpc::Message taken = connect().call("browser.screenshot", about(arguments.operands[0]));
    if (arguments.has("output")) {
        writeFile(arguments.value("output"), taken.body);
    }
    print((arguments.has("json") ? taken.head.dump() : taken.head["sha256"].str()) + "\n");
    return 0;
}

int listBrowserProfiles(const Arguments& arguments) {
    const Json profiles = connect().call("browser.profiles", Json::object()).head["profiles"];
    if (arguments.has("json")) {
        print(profiles.dump() + "\n");
        return 0;
    }
    Table rows{{"NAME", "IN USE BY"}};
    for (const Json& profile : profiles.items()) {
        rows.push_back({profile["name"].str(), profile["run"].str()});
    }
    rows.size() == 1 ? tell("no browser profile is kept. `nodgate run --browser-profile NAME` makes one.")
                     : printTable(rows);
    return 0;
}

int removeBrowserProfile(const Arguments& arguments) {
    connect().call("browser.removeProfile", Json::object({{"name", arguments.operands[0]}}));
    return 0;
}

const bool browserVerbs =
    add({"browser screenshot",
         "RUN",
         "Add a picture of a run's browser to its evidence, and print its digest",
         {{"output", "FILE.png", "Also write it here", 'o'}, jsonOption},
         takeScreenshot}) &&
    add({"browser profiles", "", "List the kept browser profiles", {jsonOption}, listBrowserProfiles}) &&
    add({"browser forget",
         "NAME",
         "Delete a kept browser profile, with its cookies and logins",
         {},
         removeBrowserProfile});

} // namespace
} // namespace nodgate::cli
