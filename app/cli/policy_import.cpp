#include "app/cli/recorded_run.h"
#include "app/cli/verb.h"
#include "core/base/text.h"
#include "core/drafting/openshell.h"
#include "core/yaml/yaml.h"
#include "runtimes/layout/layout.h"

namespace nodgate::cli {
namespace {

void checkImportedMount(const fs::path& path, bool writable) {
    runtime::Request request{.state = Paths::fromEnvironment()};
    for (const char* name : {"XDG_RUNTIME_DIR", "SSH_AUTH_SOCK"}) {
        request.userEnvironment[name] = environmentValue(name);
    }
    const fs::path real = runtime::checkedMountSource(path, request, writable);
    // In OpenShell's image, a folder of this name held nothing of the user's.
    if (const fs::path home = environmentValue("HOME");
        home.is_absolute() && isWithin(runtime::resolved(home), real)) {
        throw refused("it holds your home directory");
    }
}

int importPolicy(const Arguments& arguments) {
    if (!equalsIgnoringCase(arguments.value("from"), "openshell")) {
        throw badInput(arguments.has("from")
                           ? "the format " + yaml::cited(arguments.value("from")) + " is unknown"
                           : "the file's format is not given",
                       "Give --from openshell.");
    }
    const std::string& file = arguments.operands.front();
    printDraft(drafting::importOpenShell(readFile(file, yaml::maxBytes), file, checkImportedMount));
    return 0;
}

const bool policyImportVerb = add({"policy import",
                                   "FILE",
                                   "Translate another product's policy, and name what is not carried over",
                                   {{"from", "FORMAT", "The file's format: openshell"}},
                                   importPolicy});

} // namespace
} // namespace nodgate::cli
