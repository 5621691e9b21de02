#include "core/bundle/packer.h"

#include "core/base/clock.h"
#include "core/base/error.h"

#include <algorithm>

namespace nodgate::bundle {

void Packer::addStream(const std::string& name, const std::function<void(const Sink&)>& produce) {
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

void Packer::addFile(const std::string& name, std::string_view content) {
    addStream(name, [content](const Sink& sink) { sink(content); });
}

void Packer::addReceipts(store::Store& store, const std::string& id, const receipts::Head& head,
                         const std::function<void(const Json&)>& each) {
    constexpr std::int64_t perRead = 256;
    addStream(receiptsName, [&](const Sink& sink) {
        for (std::int64_t seq = 0;;) {
            auto batch = store.receipts(id, seq, static_cast<int>(std::min(perRead, head.seq - seq)));
            if (batch.empty()) {
                return;
            }
            for (store::StoredReceipt& receipt : batch) {
                each(Json::parse(receipt.line));
                sink(receipt.line += '\n');
            }
            seq = batch.back().seq;
        }
    });
}

void Packer::addManifest(const char* format, const char* subject, const Json& record,
                         const receipts::Head& head) {
    const Json manifest = Json::object(
        {{"format", format},
         {"version", formatVersion},
         {"generator", "nodgate " NODGATE_VERSION},
         {"exported", formatTime(nowMs())},
         {"key", m_key.publicText()},
         {subject, record},
         {"chain", Json::object({{"receipts", head.seq}, {"head", head.hash}, {"sealed", head.sealed}})},
         {"files", m_files}});
    const std::string text =
        receipts::withSignature(m_key, receipts::Purpose::Manifest, manifest.dump()) + "\n";
    if (text.size() > maxManifestBytes) {
        throw refused(std::string("the task and command of ") + subject + " " + record["id"].str() +
                      " are past a manifest's limit of 8 MiB");
    }
    m_zip.beginEntry(manifestName);
    m_zip.write(text);
}

receipts::Head headToExport(const store::StoredReceipt& last, const receipts::SigningKey& key,
                            const std::string& what) {
    if (last.seq == 0) {
        throw refused(what + " has no receipts to export");
    }
    if (!receipts::hasSignature(key.publicKey(), receipts::Purpose::Receipt, last.line)) {
        throw refused("the receipts of " + what + " are damaged, or another key signed them",
                      "Restore the signing key and the database that the run was made with.");
    }
    return receipts::Head::after(last.line);
}

} // namespace nodgate::bundle
