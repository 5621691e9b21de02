#include "runtimes/provider/provider.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <cstdio>

namespace nodgate::provider {

int Provider::copyIn(const Lease& lease, const std::string& path, unsigned mode) {
    const std::string script = R"(umask 077; part="$1.part$$"; mkdir -p "${1%/*}/" && test ! -d "$1" && )"
                               R"(cat >"$part" && chmod "$2" "$part" && mv -f "$part" "$1" || )"
                               R"({ rm -f "$part"; echo "cannot write $1" >&2; exit 125; })";
    return exec(lease, {"sh", "-c", script, "sh", path, octalMode(mode)}, false);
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
        quoted.push_back(shellQuoted(word));
    }
    return join(quoted, " ");
}

std::string octalMode(unsigned mode) {
    std::string digits;
    for (const unsigned shift : {6U, 3U, 0U}) {
        digits += std::to_string((mode >> shift) & 7U);
    }
    return digits;
}

void readFileToCopy(const std::function<void(std::string_view)>& take) {
    std::vector<char> buffer(1 << 16);
    while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), stdin)) {
        take({buffer.data(), count});
    }
    if (std::ferror(stdin) != 0) {
        throw systemError("cannot read the file to copy");
    }
}

Check attempt(const std::string& name, const std::string& title, const std::function<std::string()>& trial) {
    try {
        return {name, title, true, trial()};
    } catch (const Error& error) {
        return {name, title, false, error.what(), error.remedy()};
    }
}

} // namespace nodgate::provider
