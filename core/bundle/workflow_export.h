#pragma once

#include "core/bundle/export.h"

namespace nodgate::bundle {

/// A workflow at one moment.
struct WorkflowEvidence {
    Json record;
    store::StoredReceipt last; ///< Its newest receipt at that moment.
    /// The bytes of `{name, sha256, bytes}`. Throws where they are gone or changed.
    std::function<std::string(const Json& artifact)> read;
};

/// Writes a workflow's chain, its file, its artifacts and the bundle of each ended run to the zip `out`.
/// A failure throws an Error and leaves `out` as it was.
Exported exportWorkflow(store::Store& store, const receipts::SigningKey& key,
                        const WorkflowEvidence& workflow, const fs::path& out, const Progress& progress = {});

} // namespace nodgate::bundle
