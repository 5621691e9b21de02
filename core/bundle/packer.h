#pragma once

#include "core/bundle/export.h"
#include "core/bundle/format.h"
#include "core/bundle/zip_writer.h"
#include "core/receipts/receipt.h"

namespace nodgate::bundle {

/// Puts files into a zip, and at last the signed manifest that lists them.
class Packer {
public:
    Packer(ZipWriter& zip, const receipts::SigningKey& key, const Progress& progress)
        : m_zip(zip), m_key(key), m_progress(progress) {}

    void addStream(const std::string& name, const std::function<void(const Sink&)>& produce);
    void addFile(const std::string& name, std::string_view content);
    /// The chain's receipts up to `head`. `each` gets them too.
    void addReceipts(store::Store& store, const std::string& id, const receipts::Head& head,
                     const std::function<void(const Json&)>& each);
    /// `subject` is "run" or "workflow", and names the member that holds the record.
    void addManifest(const char* format, const char* subject, const Json& record, const receipts::Head& head);

private:
    ZipWriter& m_zip;
    const receipts::SigningKey& m_key;
    const Progress& m_progress;
    Json m_files;
};

/// Where a chain ends whose last receipt is `last`. Throws unless `key` signed it. `what` reads "run ID".
receipts::Head headToExport(const store::StoredReceipt& last, const receipts::SigningKey& key,
                            const std::string& what);

} // namespace nodgate::bundle
