#include "runtimes/hosted/furnish.h"

#include "core/base/paths.h"
#include "core/base/text.h"
#include "runtimes/hosted/relay.h"

namespace nodgate::hosted {
namespace {

constexpr int needsRoot = 3;

// Its words are nodgate's own folder, and then the others. An E2B snapshot holds running processes too.
constexpr const char* furnishScript = R"sh(
end() {
    kill -STOP "$1" || return
    for child in $(grep -l "^PPid:[[:space:]]*$1\$" /proc/[0-9]*/status); do
        child=${child%/status}
        (end "${child#/proc/}")
    done
    kill -KILL "$1"
}
if [ -e "$1/porter" ]; then
    for process in /proc/[0-9]*; do
        case $(tr -d '\0' <"$process/cmdline") in "$1"/* | /nodgate/*) end "${process#/proc/}" ;; esac
    done 2>/dev/null
    for folder; do
        if [ -d "$folder" ] && [ -w "$folder" ]; then
            chmod -R u+rwX "$folder" 2>/dev/null
            rm -rf "$folder"/* "$folder"/.[!.]* "$folder"/..?* || exit 1
        fi
    done
fi
for folder; do
    mkdir -p "$folder" 2>/dev/null && [ -w "$folder" ] || { echo; echo "$(id -u):$(id -g)"; exit 3; }
done
chmod 700 "$1"
)sh";

constexpr const char* rootScript =
    R"(owner=$1; shift; mkdir -p "$@" && chown "$owner" "$@" && chmod 700 "$1")";

} // namespace

void furnish(Service& service, const std::vector<std::string>& folders) {
    const std::string porter = readFile(siblingProgram("nodgate-porter"), 64 << 20);
    const auto run = [&](std::vector<std::string> command, bool asRoot) {
        command.emplace_back(ownFolder);
        command.insert(command.end(), folders.begin(), folders.end());
        return service.run(command, asRoot);
    };
    ScriptResult result = run({"sh", "-c", furnishScript, "sh"}, false);
    if (result.status == needsRoot && !trimmed(result.output).empty()) {
        result = run({"sh", "-c", rootScript, "sh", split(trimmed(result.output), '\n').back()}, true);
    }
    if (result.status != 0) {
        throw cannotStart("cannot make the run's folders in the sandbox: " +
                              service.account().clean(result.output),
                          "Use a " + service.account().names().source +
                              " that has sh, and whose user is root or has sudo without a password.");
    }
    service.upload(porterPath, porter);
}

} // namespace nodgate::hosted
