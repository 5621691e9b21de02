#include "core/bundle/verify.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/bundle/chain_check.h"
#include "core/bundle/zip_reader.h"

namespace nodgate::bundle {
namespace {

struct Manifest {
    Json content;
    receipts::PublicKey key;
};

const ZipReader::Entry& entryNamed(const ZipReader& zip, const std::string& name) {
    const auto found = zip.entries().find(name);
    if (found == zip.entries().end()) {
        throw refused(elided(name, 200) + " is missing from the zip");
    }
    return found->second;
}

Json parseManifest(std::string_view text) {
    try {
        return Json::parse(text);
    } catch (const Error& error) {
        throw refused(std::string("manifest.json cannot be read: ") + error.what());
    }
}

Manifest readManifest(const ZipReader& zip) {
    const ZipReader::Entry& entry = entryNamed(zip, manifestName);
    if (entry.size > maxManifestBytes) {
        throw refused("manifest.json is larger than the limit of 8 MiB");
    }
    std::string text;
    zip.read(entry, [&text](std::string_view bytes) { text += bytes; });
    Json content = parseManifest(text);
    if (content["format"].str() != formatName) {
        throw refused("manifest.json is not that of a nodgate bundle");
    }
    if (content["version"] != Json(formatVersion)) {
        throw refused("manifest.json has the unknown format version " + elided(content["version"].dump(), 20),
                      "A newer nodgate may read it.");
    }
    const auto key = receipts::PublicKey::parse(content["key"].str());
    if (!key || !text.ends_with('\n') ||
        !receipts::hasSignature(*key, receipts::Purpose::Manifest, {text.data(), text.size() - 1})) {
        throw refused("the signature of manifest.json does not hold: it was changed after it was signed");
    }
    return {std::move(content), *key};
}

bool isFixedName(const std::string& name) {
    return name == receiptsName || name == transcriptName || name == receipts::patchName ||
           name == reportName;
}

/// Anyone can sign a manifest, so even a signed one may not list a name such as ../x.
void checkNames(const ZipReader& zip, const Json& files) {
    for (const char* name : {receiptsName, transcriptName, receipts::patchName, reportName}) {
        if (!files.has(name)) {
            throw refused(std::string("the manifest does not list ") + name);
        }
    }
    for (const auto& [name, digest] : files.members()) {
        entryNamed(zip, name);
        if (!isFixedName(name) && name != receipts::policyName(digest["sha256"].str())) {
            throw refused(name + " is neither a bundle's file nor a policy named by its digest");
        }
    }
    for (const auto& [name, entry] : zip.entries()) {
        if (name == policyFolder && entry.size == 0) {
            zip.read(entry, [](std::string_view) {});
        } else if (name != manifestName && !files.has(name)) {
            throw refused(name + " is in the zip but not in the manifest");
        }
    }
}

void checkDigest(const std::string& name, const receipts::FileDigest& actual, const Json& expected) {
    if (actual.json() != expected) {
        throw refused(name + " was changed: it does not match its digest in the manifest");
    }
}

void checkFile(const ZipReader& zip, const std::string& name, const Json& expected) {
    const ZipReader::Entry& entry = entryNamed(zip, name);
    if (Json(entry.size) != expected["bytes"]) {
        throw refused(name + " was changed: it does not match its size in the manifest");
    }
    receipts::FileDigest digest;
    zip.read(entry, [&digest](std::string_view bytes) { digest.add(bytes); });
    checkDigest(name, digest, expected);
}

/// The chain is checked before the file's digest, since it can tell which line is wrong.
Json checkReceipts(const ZipReader& zip, const Manifest& manifest) {
    ChainCheck chain(manifest.key, manifest.content);
    receipts::FileDigest digest;
    zip.read(entryNamed(zip, receiptsName), [&](std::string_view bytes) {
        chain.feed(bytes);
        digest.add(bytes);
    });
    Json seal = chain.finish();
    checkDigest(receiptsName, digest, manifest.content["files"][receiptsName]);
    return seal;
}

void checkContent(const ZipReader& zip, const Manifest& manifest, Verification& result) {
    const Json& files = manifest.content["files"];
    checkNames(zip, files);
    for (const auto& [name, expected] : files.members()) {
        if (name != receiptsName) {
            checkFile(zip, name, expected);
        }
    }
    const Json seal = checkReceipts(zip, manifest);
    result.run = manifest.content["run"]["id"].str();
    result.receipts = manifest.content["chain"]["receipts"].integer();
    result.gaps = gapsOf(seal);
    result.status = seal.isNull() ? Verification::Status::Unsealed : Verification::Status::Sealed;
}

} // namespace

Verification verifyBundle(const fs::path& file, const std::optional<receipts::PublicKey>& signer) {
    Verification result;
    try {
        const ZipReader zip(file);
        const Manifest manifest = readManifest(zip);
        result.signer = manifest.key.text();
        if (signer && *signer != manifest.key) {
            throw refused("it is signed by another key: " + result.signer + ", not " + signer->text());
        }
        checkContent(zip, manifest, result);
    } catch (const Error& error) {
        if (error.kind() != Error::Kind::Refused) {
            throw;
        }
        result.problem = describe(error);
    }
    return result;
}

} // namespace nodgate::bundle
