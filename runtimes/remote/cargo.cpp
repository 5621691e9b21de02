#include "runtimes/remote/cargo.h"

#include "core/base/digest.h"
#include "runtimes/remote/packages.h"

#include <sys/stat.h>

#include <algorithm>
#include <set>

namespace nodgate::runtime {
namespace {

using Role = Cargo::Role;

/// Changes with an upgrade, so that a run which still uses the old copy keeps it.
std::string versionKey(const fs::path& path) {
    struct stat status {};
    ::stat(path.c_str(), &status);
    return sha256Hex(Json::array({path.string(), status.st_ino, status.st_size, status.st_ctim.tv_sec,
                                  status.st_ctim.tv_nsec})
                         .dump())
        .substr(0, 24);
}

Role roleOfOwn(const Bind& bind, const Request& request) {
    if (!bind.writable) {
        return Role::Given;
    }
    if (std::ranges::count(request.trees, bind.source, &Tree::workspace) > 0) {
        return Role::Workspace;
    }
    return std::ranges::count(request.caches, bind.source, &Cache::source) > 0 ? Role::Cache : Role::Own;
}

void addPrograms(std::vector<Cargo>& cargo, const Request& request) {
    std::vector<fs::path> programs = request.toolchain;
    programs.push_back(request.program);
    std::set<fs::path> parts;
    for (const fs::path& program : programs) {
        parts.merge(packagesOf(fs::canonical(program)));
    }
    fs::path outer;
    for (const fs::path& part : parts) {
        if (outer.empty() || !isWithin(part, outer)) {
            outer = part;
            cargo.push_back({{checkedMountSource(part, request, false), broughtAlong(part)}, Role::Program});
        }
    }
    if (!request.toolchain.empty()) {
        cargo.push_back({toolLinks(request, broughtAlong), Role::Given});
    }
}

} // namespace

fs::path broughtAlong(const fs::path& hostPath) {
    return "/nodgate/host" / hostPath.relative_path();
}

fs::path Cargo::placeOn(const provider::Machine& machine) const {
    if (machine.isolation == provider::Machine::Isolation::Dedicated) {
        return role == Role::Account || role == Role::Cache ? fs::path() : bind.target;
    }
    const fs::path kept = machine.cache.empty() ? machine.folder : machine.cache;
    if (role == Role::Program) {
        return kept / "programs" / versionKey(bind.source) / bind.target.filename();
    }
    if (role == Role::Cache) {
        return kept / "caches" / sha256Hex(bind.source.string()).substr(0, 24);
    }
    // Side by side, since in a folder of the agent's it could swap another for a symlink.
    return fs::path(machine.folder) / "files" / sha256Hex(bind.target.string()).substr(0, 12) /
           bind.target.filename();
}

std::vector<Cargo> cargoOf(const Request& request, const Launch& launch) {
    std::vector<Cargo> cargo;
    for (const Bind& bind : ownBinds(request, launch)) {
        cargo.push_back({bind, roleOfOwn(bind, request)});
    }
    for (const Bind& bind : listedBinds(request)) {
        cargo.push_back({bind, Role::Given});
    }
    if (request.mountProgram) {
        addPrograms(cargo, request);
    }
    const Account account = Account::chosenBy(request.options);
    for (const Bind& bind : supportBinds(request, launch, account)) {
        const Role other =
            bind.source.parent_path() == request.directory / "etc" ? Role::Account : Role::Given;
        cargo.push_back({bind, bind.target == helperInside ? Role::Program : other});
    }
    return cargo;
}

std::vector<std::string> foldersFor(const std::vector<Cargo>& cargo) {
    std::vector<std::string> folders{"/workspace", agentHome, "/nodgate"};
    for (const auto& [bind, role] : cargo) {
        const fs::path folder = fs::is_directory(bind.source) ? bind.target : bind.target.parent_path();
        const auto holdsIt = [&folder](const std::string& each) { return isWithin(folder, each); };
        // A provider may lay an empty folder over each, which /etc would not survive.
        if (folder != "/etc" && folder != "/" && std::ranges::none_of(folders, holdsIt)) {
            folders.push_back(folder);
        }
    }
    return folders;
}

} // namespace nodgate::runtime
