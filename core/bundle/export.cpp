#include "core/bundle/export.h"

#include "core/base/clock.h"
#include "core/base/error.h"
#include "core/bundle/format.h"
#include "core/bundle/report.h"
#include "core/bundle/zip_writer.h"
#include "core/receipts/cast.h"
#include "core/receipts/receipt.h"

namespace nodgate::bundle {
namespace {

constexpr int receiptsPerRead = 256;

/// Lives within one snapshot of the store.
class Exporter {
public:
    Exporter(store::Store& store, const receipts::SigningKey& key, const Json& record, ZipWriter& zip,
             const Progress& progress)
        : m_store(store), m_key(key), m_zip(zip), m_progress(progress), m_run(record["id"].str()),
          m_head(readHead()), m_record(m_head.sealed ? store.run(m_run) : record) {
        if (receipts::taskDigest(m_record) != m_head.task) {
            throw refused("the record of run " + m_run + " has another task than its receipts");
        }
    }

    Exported write(std::string_view livePatch) {
        const std::string sealedPatch = m_head.sealed ? m_store.file(m_run, receipts::patchName) : "";
        const std::string_view patch = m_head.sealed ? sealedPatch : livePatch;
        Report report;
        addStream(receiptsName, [&](const Sink& sink) { writeReceipts(sink, report); });
        addStream(transcriptName, [&](const Sink& sink) { writeTranscript(sink); });
        addFile(receipts::patchName, patch);
        for (const std::string& name : m_store.fileNames(m_run)) {
            if (name.starts_with(policyFolder)) {
                addFile(name, m_store.file(m_run, name));
            }
        }
        addFile(reportName, report.html(m_record, m_key.publicText(), patch));
        addManifest();
        return {m_head.sealed, m_head.seq};
    }

private:
    receipts::Head readHead() const {
        const store::StoredReceipt last = m_store.lastReceipt(m_run);
        if (last.seq == 0) {
            throw refused("run " + m_run + " has no receipts to export");
        }
        if (!receipts::hasSignature(m_key.publicKey(), receipts::Purpose::Receipt, last.line)) {
            throw refused("the receipts of run " + m_run + " are damaged, or another key signed them",
                          "Restore the signing key and the database that the run was made with.");
        }
        return receipts::Head::after(last.line);
    }

    void writeReceipts(const Sink& sink, Report& report) {
        for (std::int64_t seq = 0;;) {
            auto batch = m_store.receipts(m_run, seq, receiptsPerRead);
            if (batch.empty()) {
                return;
            }
            for (store::StoredReceipt& receipt : batch) {
                report.addReceipt(Json::parse(receipt.line));
                sink(receipt.line += '\n');
            }
            seq = batch.back().seq;
        }
    }

    void writeTranscript(const Sink& sink) {
        receipts::CastReader cast(m_store, m_run);
        for (std::string piece; cast.next(piece);) {
            sink(piece);
        }
    }

    void addStream(const std::string& name, const std::function<void(const Sink&)>& produce) {
        receipts::FileDigest digest;
        m_zip.beginEntry(name);
        produce([&](std::string_view bytes) {
            digest.add(bytes);
            m_zip.write(bytes);
            if (m_progress) {
                m_progress(bytes.size());
            }
        });
        m_files.set(name, digest.json());
    }

    void addFile(const std::string& name, std::string_view content) {
        addStream(name, [content](const Sink& sink) { sink(content); });
    }

    void addManifest() {
        const Json manifest = Json::object(
            {{"format", formatName},
             {"version", formatVersion},
             {"generator", "nodgate " NODGATE_VERSION},
             {"exported", formatTime(nowMs())},
             {"key", m_key.publicText()},
             {"run", m_record},
             {"chain",
              Json::object({{"receipts", m_head.seq}, {"head", m_head.hash}, {"sealed", m_head.sealed}})},
             {"files", m_files}});
        const std::string text =
            receipts::withSignature(m_key, receipts::Purpose::Manifest, manifest.dump()) + "\n";
        if (text.size() > maxManifestBytes) {
            throw refused("the task and command of run " + m_run + " are past a manifest's limit of 8 MiB");
        }
        m_zip.beginEntry(manifestName);
        m_zip.write(text);
    }

    store::Store& m_store;
    const receipts::SigningKey& m_key;
    ZipWriter& m_zip;
    const Progress& m_progress;
    std::string m_run;
    receipts::Head m_head;
    Json m_record;
    Json m_files;
};

} // namespace

Exported exportBundle(store::Store& store, const receipts::SigningKey& key, const Json& runRecord,
                      std::string_view livePatch, const fs::path& out, const Progress& progress) {
    ZipWriter zip(out);
    Exported exported{};
    store.snapshot([&] { exported = Exporter(store, key, runRecord, zip, progress).write(livePatch); });
    zip.commit();
    return exported;
}

} // namespace nodgate::bundle
