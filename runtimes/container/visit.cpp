#include "runtimes/container/visit.h"

#include "core/base/digest.h"
#include "core/base/error.h"

#include <algorithm>

namespace nodgate::runtime {
namespace {

// An engine leaves a command running when its client is killed, and has no verb that ends one. So the
// container's own sh starts the command and ends it: when its input closes, which also happens where the
// daemon dies. The script is fixed, and gets the words as arguments, which it does not interpret.
// It kills the younger processes that are in its session or have inherited its mark.
constexpr const char* tetherScript = R"sh(exec 3<&0 </dev/null
(exec "$@" 3<&-) &
exec >/dev/null 2>&1
child=$!
read -r line </proc/$$/stat
set -- ${line##*) }
born=${20}
marked() {
    while read -r line || [ -n "$line" ]; do
        case $line in *"NODGATE_CALL=$NODGATE_CALL"*) return 0 ;; esac
    done
    return 1
}
sweep() {
    read -r self line </proc/self/stat
    for round in 1 2 3 4 5 6 7 8; do
        found=
        for folder in /proc/[0-9]*; do
            pid=${folder#/proc/}
            [ "$pid" != $$ ] && [ "$pid" != "$self" ] && read -r line <"$folder/stat" || continue
            set -- ${line##*) }
            [ "$1" != Z ] && [ "${20}" -ge "$born" ] || continue
            if [ "$4" = $$ ] || { [ -r "$folder/environ" ] && marked <"$folder/environ"; }; then
                kill -9 "$pid" && found=yes
            fi
        done
        [ -n "$found" ] || break
    done
}
{ read -r line <&3; kill -9 "$child"; sweep; } &
watcher=$!
wait "$child"
status=$?
kill -9 "$watcher"
wait "$watcher"
sweep
exit "$status")sh";

constexpr const char* probeScript = R"sh(for each; do
    if [ -L "$each" ]; then
        printf '%s\0' "$each"
        readlink "$each" 2>/dev/null
        printf '\0'
    fi
done
printf end)sh";

std::string plainOperand(const std::string& word) {
    if (word.empty() || word.starts_with('-') || word.find('\0') != std::string::npos) {
        throw badInput("the engine cannot be given an empty word, an option or a NUL character here");
    }
    return word;
}

std::vector<std::string> withOperands(std::vector<std::string> words, const std::vector<std::string>& more) {
    std::ranges::transform(more, std::back_inserter(words), plainOperand);
    return words;
}

} // namespace

std::vector<std::string> containerListing() {
    return {"ps", "--all", "--no-trunc", "--format={{.ID}} {{.Names}}"};
}

std::vector<std::string> containerInspection(const std::vector<std::string>& namesOrIds) {
    return withOperands({"container", "inspect"}, namesOrIds);
}

std::vector<std::string> containerLogs(const std::string& id, long lines, long sinceSeconds) {
    std::vector<std::string> words{"logs", "--tail=" + std::to_string(lines)};
    if (sinceSeconds > 0) {
        words.push_back("--since=" + std::to_string(sinceSeconds) + "s");
    }
    return withOperands(std::move(words), {id});
}

std::vector<std::string> linkProbe(const std::string& id, const std::vector<std::string>& paths) {
    return tetheredCommand(id, "/", withOperands({"/bin/sh", "-c", probeScript, "nodgate"}, paths));
}

std::vector<std::string> tetheredCommand(const std::string& id, const std::string& workdir,
                                         const std::vector<std::string>& words) {
    std::vector<std::string> whole{"exec",
                                   "--interactive",
                                   "--workdir=" + plainOperand(workdir),
                                   "--env=NODGATE_CALL=" + randomHex(12),
                                   plainOperand(id),
                                   "/bin/sh",
                                   "-c",
                                   tetherScript,
                                   "nodgate",
                                   plainOperand(words.empty() ? "" : words.front())};
    whole.insert(whole.end(), words.begin() + 1, words.end());
    return whole;
}

} // namespace nodgate::runtime
