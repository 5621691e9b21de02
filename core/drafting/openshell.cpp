#include "core/drafting/openshell.h"

#include "core/base/error.h"
#include "core/drafting/openshell_network.h"
#include "core/drafting/openshell_patterns.h"
#include "core/operations/sql.h"
#include "core/policy/matching.h"

namespace nodgate::drafting {
namespace openshell {
namespace {

void addToolRules(const Target& target, const Clause& clause, Verdict verdict, Draft& draft) {
    if (!clause.method.empty() && !policy::wildcardMatches(clause.method, "tools/call")) {
        return;
    }
    const std::string server = enclosingHost(target.host);
    const auto add = [&](const Texts& tools, Verdict each) {
        for (const std::string& tool : tools) {
            policy::ToolRule rule{.tool = tool, .verdict = each, .server = server};
            if (isWritable(rule)) {
                draft.policy.tools.rules.push_back(std::move(rule));
            } else if (each == Verdict::Deny) {
                draft.policy.tools.rules.push_back({.tool = "*", .verdict = each});
            }
        }
    };
    const Translation tools = translateNames(clause.tools, verdict);
    add(clause.tools.empty() ? Texts{"*"} : tools.patterns, verdict);
    if (verdict == Verdict::Allow) {
        add(withDotsInStars(tools.patterns), Verdict::Deny);
    }
    if (!tools.exact) {
        draft.note(noteAbout(target, clause.place, "narrowed: a pattern of tools cannot be expressed."));
    }
}

void addTools(const Target& target, Draft& draft) {
    draft.policy.tools.fallback = Verdict::Deny;
    draft.note("Rules for MCP tools are under `tools`, whose default denies other servers' tools too.");
    const bool named = std::ranges::any_of(target.allows, [](auto& clause) { return !clause.tools.empty(); });
    if (enclosingHost(target.host) == target.host && !target.binaries.empty()) {
        for (const Clause& clause : target.allMcpMethods && !named ? std::vector<Clause>(1) : target.allows) {
            if (!named || !clause.tools.empty()) {
                addToolRules(target, clause, Verdict::Allow, draft);
            }
        }
    }
    for (const Clause& clause : target.denies) {
        addToolRules(target, clause, Verdict::Deny, draft);
    }
}

/// One `sql` section serves every database, so it allows what all of them allow.
void addStatements(const std::vector<const Target*>& databases, Draft& draft) {
    const Texts& known = operations::sqlNames();
    Texts allowed = known;
    Texts denied;
    for (const Target* database : databases) {
        std::erase_if(allowed, [database](const std::string& name) {
            return std::ranges::none_of(database->allows, [&name](const Clause& clause) {
                return clause.command == name || clause.command == "*";
            });
        });
        for (const Clause& clause : database->denies) {
            if (!policy::contains(known, clause.command)) {
                allowed.clear();
                draft.note(
                    noteAbout(*database, clause.place, "names no known statement, so all are denied."));
            } else if (!policy::contains(denied, clause.command)) {
                denied.push_back(clause.command);
            }
        }
        draft.note(noteAbout(*database, database->place,
                             "taken for PostgreSQL, with the statements that every SQL endpoint allows."));
    }
    if (!denied.empty()) {
        // Code that is not read could run what is denied.
        std::erase_if(allowed, [](const std::string& name) { return name == "do" || name == "system"; });
        draft.policy.sql.rules.push_back({.statements = denied, .verdict = Verdict::Deny});
    }
    if (!allowed.empty()) {
        draft.policy.sql.rules.push_back({.statements = allowed, .verdict = Verdict::Allow});
    }
    draft.policy.sql.fallback = Verdict::Deny;
}

/// OpenShell's paths are those of its image. This machine's folders of these names hold other things.
bool isSystemPath(const fs::path& path) {
    return policy::contains(Texts{"/", "/tmp", "/var", "/var/tmp", "/home", "/root", "/opt"},
                            path.string()) ||
           std::ranges::any_of(split("/usr /bin /sbin /lib /lib32 /lib64 /etc /proc /sys /dev /run /boot "
                                     "/var/log /var/lib /var/run /sandbox",
                                     ' '),
                               [&path](const std::string& folder) { return isWithin(path, folder); });
}

void addFiles(const File& file, const MountCheck& checkMount, Draft& draft) {
    Texts system;
    for (const bool writable : {false, true}) {
        for (const std::string& listed : writable ? file.readWrite : file.readOnly) {
            const fs::path path = (fs::path(listed) / "").lexically_normal().parent_path();
            if (isSystemPath(path)) {
                system.push_back(path);
                continue;
            }
            try {
                checkMount(path, writable);
                (writable ? draft.policy.files.write : draft.policy.files.read).push_back(path);
                draft.note("filesystem_policy: " + listed + " now means this machine's path of that name.");
            } catch (const Error& error) {
                draft.note("filesystem_policy: " + listed + " is left denied: " + error.what() + ".");
            }
        }
    }
    if (!system.empty()) {
        draft.note("filesystem_policy: not mounted from this machine: " + join(system, ", ") +
                   ". A sandbox always has system folders to read, and its own /tmp, home and workspace.");
    }
    if (!file.workdir) {
        draft.note("filesystem_policy.include_workdir: a run can always write to its own workspace.");
    }
}

} // namespace
} // namespace openshell

Draft importOpenShell(std::string_view text, const std::string& file, const MountCheck& checkMount) {
    const openshell::File source = openshell::read(text, file);
    Draft draft{.policy = {.network = {.fallback = Verdict::Deny}}, .notes = source.notes};
    openshell::addFiles(source, checkMount, draft);
    if (const auto databases = openshell::addNetworkRules(source, draft); !databases.empty()) {
        openshell::addStatements(databases, draft);
    }
    for (const openshell::Target& target : source.targets) {
        if (target.speech == openshell::Speech::Mcp) {
            openshell::addTools(target, draft);
        }
    }
    for (const openshell::Middleware& middleware : source.middlewares) {
        draft.note(middleware.place + ": not carried over, so the hosts that it covers are left denied.");
    }
    if (!draft.policy.network.rules.empty()) {
        draft.note("binaries: carried over as `programs`, which match the program that sends a request. "
                   "`nodgate check` applies them only to an action that gives a `program`.");
    }
    draft.policy = policy::parse(policy::canonicalText(draft.policy), "the imported policy");
    return draft;
}

} // namespace nodgate::drafting
