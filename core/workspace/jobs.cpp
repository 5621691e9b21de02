#include "core/workspace/patch.h"
#include "core/workspace/snapshot.h"

namespace nodgate::workspace {

Changes diff(const Workspace& workspace, const Confine& confine) {
    if (workspace.store.empty()) {
        confine({});
        return {};
    }
    startLibgit2();
    forgetUserSettings();
    confine({{workspace.root}, {workspace.store}});
    const Store store(workspace.store);
    Snapshot snapshot = takeSnapshot(workspace, store);
    Changes changes = compareTrees(store, Oid::fromHex(workspace.baseTree), snapshot.tree);
    changes.warnings = std::move(snapshot.warnings);
    return changes;
}

} // namespace nodgate::workspace
