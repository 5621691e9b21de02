#pragma once

#include "core/receipts/signing_key.h"
#include "core/store/store.h"

namespace nodgate::bundle {

struct Exported {
    bool sealed;
    std::int64_t receipts;
    std::vector<std::string> runs; ///< Those within a workflow's bundle.
};

/// Hears how many more bytes have been read. It ends the work by throwing.
using Progress = std::function<void(std::size_t bytes)>;

/// Writes a run's evidence, as it stands at one moment, to the zip `out`. A failure throws an Error
/// and leaves `out` as it was.
///
/// A sealed run's patch and record come from the store; `livePatch` and the rest of `runRecord`
/// stand in for them until then.
Exported exportBundle(store::Store& store, const receipts::SigningKey& key, const Json& runRecord,
                      std::string_view livePatch, const fs::path& out, const Progress& progress = {});

} // namespace nodgate::bundle
