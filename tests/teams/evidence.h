#pragma once

#include "core/base/text.h"
#include "core/bundle/zip_reader.h"
#include "core/bundle/zip_writer.h"
#include "core/receipts/receipt.h"

/// Changes evidence as someone would who holds the user's key, so that only deeper checks can tell.
namespace nodgate::test {

using Files = std::map<std::string, std::string>;
using Receipts = std::vector<Json>;

inline Files unzipped(const fs::path& file) {
    Files files;
    const bundle::ZipReader zip(file);
    for (const auto& [name, entry] : zip.entries()) {
        zip.read(entry, [&content = files[name]](std::string_view bytes) { content += bytes; });
    }
    return files;
}

inline void writeZip(const fs::path& file, const Files& files) {
    bundle::ZipWriter zip(file);
    for (const auto& [name, content] : files) {
        zip.beginEntry(name);
        zip.write(content);
    }
    zip.commit();
}

inline Receipts receiptsIn(std::string_view lines) {
    Receipts all;
    for (const std::string& line : split(trimmed(lines), '\n')) {
        all.push_back(Json::parse(line));
    }
    return all;
}

inline std::string signedAnew(const receipts::SigningKey& key, receipts::Purpose purpose,
                              const Json& object) {
    Json::Object members = object.members();
    members.pop_back();
    return receipts::withSignature(key, purpose, Json(members).dump());
}

/// The lines of a sound chain that holds these receipts.
inline std::vector<std::string> chainedAnew(const receipts::SigningKey& key, const Receipts& all) {
    std::vector<std::string> lines;
    for (Json receipt : all) {
        receipt.set("seq", lines.size() + 1)
            .set("prev", lines.empty() ? std::string(64, '0') : sha256Hex(lines.back()));
        if (receipt["kind"].str() == receipts::sealKind) {
            receipt.set("detail", Json(receipt["detail"]).set("receipts", lines.size() + 1));
        }
        lines.push_back(signedAnew(key, receipts::Purpose::Receipt, receipt));
    }
    return lines;
}

/// Puts the receipts in, and makes the manifest fit all files.
inline void sealAnew(const receipts::SigningKey& key, Files& files, const Receipts& all) {
    const std::vector<std::string> lines = chainedAnew(key, all);
    files["receipts.jsonl"] = join(lines, "\n") + "\n";
    Json manifest = Json::parse(files.extract("manifest.json").mapped());
    Json listed;
    for (const auto& [name, content] : files) {
        listed.set(name, Json::object({{"sha256", sha256Hex(content)}, {"bytes", content.size()}}));
    }
    manifest.set("files", listed)
        .set("chain",
             Json(manifest["chain"]).set("receipts", lines.size()).set("head", sha256Hex(lines.back())));
    files["manifest.json"] = signedAnew(key, receipts::Purpose::Manifest, manifest) + "\n";
}

/// The first receipt of this kind about this node.
inline Receipts::iterator receiptOf(Receipts& all, std::string_view kind, std::string_view node) {
    const auto found = std::ranges::find_if(all, [&](const Json& receipt) {
        return receipt["kind"].str() == kind && receipt["detail"]["node"].str() == node;
    });
    if (found == all.end()) {
        throw std::runtime_error("no such receipt");
    }
    return found;
}

inline void setDetail(Json& receipt, std::string_view key, const Json& value) {
    receipt.set("detail", Json(receipt["detail"]).set(key, value));
}

} // namespace nodgate::test
