#include "runtimes/remote/packages.h"

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/text.h"

namespace nodgate::runtime {
namespace {

/// Empty outside node_modules.
fs::path packageHolding(const fs::path& path) {
    for (fs::path folder = path; folder.has_relative_path(); folder = folder.parent_path()) {
        const fs::path above = folder.parent_path();
        const bool scoped = above.filename().native().starts_with('@');
        if ((scoped ? above.parent_path() : above).filename() == "node_modules") {
            return folder;
        }
    }
    return {};
}

Json manifestOf(const fs::path& package) {
    try {
        return Json::parse(cleanText(readFile(package / "package.json", 1 << 20)));
    } catch (const Error&) {
        return {};
    }
}

void addPackage(std::set<fs::path>& packages, const fs::path& package) {
    if (!packages.insert(package).second) {
        return;
    }
    const Json manifest = manifestOf(package);
    for (const char* kind : {"dependencies", "optionalDependencies", "peerDependencies"}) {
        for (const auto& [name, version] : manifest[kind].members()) {
            const bool plain = !name.empty() && name.front() != '/' && name.find("..") == std::string::npos;
            for (fs::path folder = package; plain && folder.has_relative_path();
                 folder = folder.parent_path()) {
                if (std::error_code ignored; fs::is_directory(folder / "node_modules" / name, ignored)) {
                    addPackage(packages, folder / "node_modules" / name);
                    break;
                }
            }
        }
    }
}

} // namespace

std::set<fs::path> packagesOf(const fs::path& realProgram) {
    // pnpm joins its packages with symlinks, which hold only within the whole store.
    if (const std::size_t store = realProgram.native().find("/node_modules/.pnpm/");
        store != std::string::npos) {
        return {realProgram.native().substr(0, store) + "/node_modules"};
    }
    std::set<fs::path> packages;
    const fs::path package = packageHolding(realProgram);
    if (package.empty()) {
        return {realProgram};
    }
    addPackage(packages, package);
    return packages;
}

} // namespace nodgate::runtime
