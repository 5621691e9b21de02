#include "core/bundle/export.h"

#include "core/base/error.h"
#include "core/bundle/packer.h"
#include "core/bundle/report.h"
#include "core/receipts/cast.h"

namespace nodgate::bundle {
namespace {

/// Call it within one snapshot of the store.
Exported packRun(store::Store& store, const receipts::SigningKey& key, const Json& liveRecord,
                 std::string_view livePatch, Packer& packer) {
    const std::string& run = liveRecord["id"].str();
    const receipts::Head head = headToExport(store.lastReceipt(run), key, "run " + run);
    const Json record = head.sealed ? store.run(run) : liveRecord;
    if (receipts::taskDigest(record) != head.task) {
        throw refused("the record of run " + run + " has another task than its receipts");
    }
    const std::string sealedPatch = head.sealed ? store.file(run, receipts::patchName) : "";
    const std::string_view patch = head.sealed ? sealedPatch : livePatch;
    Report report;
    packer.addReceipts(store, run, head, [&report](const Json& receipt) { report.addReceipt(receipt); });
    packer.addStream(transcriptName, [&](const Sink& sink) {
        receipts::CastReader cast(store, run);
        for (std::string piece; cast.next(piece);) {
            sink(piece);
        }
    });
    packer.addFile(receipts::patchName, patch);
    for (const std::string& name : store.fileNames(run)) {
        if (name.starts_with(policyFolder)) {
            packer.addFile(name, store.file(run, name));
        } else if (name.starts_with(screenshotFolder)) {
            const std::string picture = store.file(run, name);
            packer.addFile(name, picture);
            report.addPicture(name, picture);
        }
    }
    packer.addFile(reportName, report.html(record, key.publicText(), patch));
    packer.addManifest(formatName, "run", record, head);
    return {head.sealed, head.seq};
}

} // namespace

Exported exportBundle(store::Store& store, const receipts::SigningKey& key, const Json& runRecord,
                      std::string_view livePatch, const fs::path& out, const Progress& progress) {
    ZipWriter zip(out);
    Packer packer(zip, key, progress);
    Exported exported{};
    store.snapshot([&] { exported = packRun(store, key, runRecord, livePatch, packer); });
    zip.commit();
    return exported;
}

} // namespace nodgate::bundle
