#pragma once

#include "core/base/text.h"
#include "tests/gui/driver.h"

namespace nodgate::test {

inline fs::path exampleWorkflow() {
    return fs::path(NODGATE_SOURCE_DIR) / "examples/publish/workflow.yaml";
}

/// Goes to the list of workflows, and types the file's path.
inline void nameWorkflow(const Driver& ui, const fs::path& file) {
    if (!ui.has("workflowFile")) {
        ui.click("showWorkflows");
    }
    if (ui.has("allWorkflows")) {
        ui.click("allWorkflows");
    }
    ui.fill("workflowFile", file);
}

inline void startWorkflow(const Driver& ui, const fs::path& file) {
    nameWorkflow(ui, file);
    ui.click("startWorkflow");
    ui.item("graph");
}

/// One gate, `width` runs that wait for it, and one that waits for them all.
inline std::string fanOf(int width) {
    std::string text = "name: Fan\nnodes:\n  go: {gate: \"Start them all?\"}\n";
    std::vector<std::string> names;
    for (int at = 1; at <= width; ++at) {
        names.push_back("shard-" + std::to_string(at));
        text += "  " + names.back() + ": {command: \"true\", needs: [go]}\n";
    }
    return text + "  join: {command: \"true\", needs: [" + join(names, ", ") + "]}\n";
}

} // namespace nodgate::test
