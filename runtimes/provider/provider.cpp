#include "runtimes/provider/provider.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace nodgate::provider {

int Provider::copyIn(const Lease& lease, const std::string& path, unsigned mode) {
    const std::string script = R"(umask 077; part="$1.part$$"; mkdir -p "${1%/*}/" && test ! -d "$1" && )"
                               R"(cat >"$part" && chmod "$2" "$part" && mv -f "$part" "$1" || )"
                               R"({ rm -f "$part"; echo "cannot write $1" >&2; exit 125; })";
    std::string octal;
    for (const unsigned shift : {6U, 3U, 0U}) {
        octal += std::to_string((mode >> shift) & 7U);
    }
    return exec(lease, {"sh", "-c", script, "sh", path, octal}, false);
}

int Provider::copyOut(const Lease& lease, const std::string& path) {
    return exec(lease, {"sh", "-c", R"(cat "$1" </dev/null || exit 125)", "sh", path}, false);
}

std::string Provider::snapshot(const Lease& lease) {
    throw refused(lease.target.scheme + ":// takes no snapshots",
                  "Use `nodgate checkpoints`, which keeps the workspace on this machine.");
}

std::string shellCommand(const std::vector<std::string>& words) {
    std::vector<std::string> quoted;
    quoted.reserve(words.size());
    for (const std::string& word : words) {
        quoted.push_back("'" + replaced(word, "'", R"('\'')") + "'");
    }
    return join(quoted, " ");
}

} // namespace nodgate::provider
