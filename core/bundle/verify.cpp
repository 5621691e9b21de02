#include "core/bundle/verify.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/bundle/chain_check.h"
#include "core/bundle/nested_run.h"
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
    if (content["format"].str() != formatName && content["format"].str() != workflowFormatName) {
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

/// The id in "runs/ID.zip"; empty for any other name.
std::string runNamedBy(const std::string& name) {
    const std::string id = fs::path(name).stem();
    return name == runBundleName(id) && id.find_first_not_of("0123456789abcdef") == std::string::npos ? id
                                                                                                      : "";
}

bool isWorkflowsName(const std::string& name, const Json& digest) {
    return name == receiptsName || name == workflowName || name == reportName ||
           name == artifactFolder + digest["sha256"].str() || !runNamedBy(name).empty();
}

/// Checks every file against a manifest whose signature holds. A broken file does not end the
/// check, so that the result tells which parts can still be relied on.
class ContentCheck {
public:
    ContentCheck(const ZipReader& zip, const Manifest& manifest, const Reader& reader, EachReceipt each,
                 std::uint64_t& budget, Verification& result)
        : m_zip(zip), m_manifest(manifest), m_listed(manifest.content["files"]), m_reader(reader),
          m_each(std::move(each)), m_budget(budget), m_result(result) {
        if (result.workflow) {
            m_proof.emplace(manifest.key.text(), m_listed);
            m_each = [this](const Json& receipt, const std::string&) { m_proof->addReceipt(receipt); };
        }
        for (const auto& entry : zip.entries()) {
            m_total += static_cast<double>(entry.second.size);
        }
    }

    void run() {
        if (m_total > static_cast<double>(m_budget)) {
            throw refused("with the bundles beside it, it unpacks to more than the limit of 8 GiB");
        }
        m_budget -= static_cast<std::uint64_t>(m_total);
        requireBundleNames();
        m_result.record = m_manifest.content[m_proof ? "workflow" : "run"];
        for (const auto& member : m_listed.members()) {
            if (member.first != receiptsName) {
                check(member.first, [&] { checkFile(member.first); });
            }
        }
        Json seal;
        check(receiptsName, [&] { seal = checkReceipts(); });
        for (const auto& [name, entry] : m_zip.entries()) {
            if ((m_proof ? name == artifactFolder || name == runFolder
                         : name == policyFolder || name == screenshotFolder) &&
                entry.size == 0) {
                m_zip.read(entry, [](std::string_view) {});
            } else if (name != manifestName && !m_listed.has(name)) {
                note({name, entry.size, name + " is in the zip but not in the manifest"});
            }
        }
        if (m_result.problem.empty()) {
            m_result.run = m_result.record["id"].str();
            m_result.receipts = m_result.soundReceipts;
            m_result.gaps = m_proof ? m_proof->gaps() : gapsOf(seal);
            if (m_proof) {
                // A workflow goes on from its receipts alone, so a new daemon has missed none of them.
                std::ranges::copy(gapsOf(Json(seal).set("interrupted", false)),
                                  std::back_inserter(m_result.gaps));
                m_result.proof = m_proof->summary();
            }
            m_result.status = seal.isNull() ? Verification::Status::Unsealed : Verification::Status::Sealed;
        }
    }

private:
    /// Anyone can sign a manifest, so even a signed one may not list a name such as ../x.
    void requireBundleNames() const {
        for (const char* name :
             m_proof ? std::vector{receiptsName, workflowName, reportName}
                     : std::vector{receiptsName, transcriptName, receipts::patchName, reportName}) {
            if (!m_listed.has(name)) {
                throw refused(std::string("the manifest does not list ") + name);
            }
        }
        if (m_listed.members().size() > maxEntries) {
            throw refused("the manifest lists more files than a bundle may hold");
        }
        for (const auto& [name, digest] : m_listed.members()) {
            if (m_proof && !isWorkflowsName(name, digest)) {
                throw refused(elided(name, 200) +
                              " is neither a bundle's file nor an artifact named by its digest");
            }
            if (!m_proof && !isFixedName(name) && name != receipts::policyName(digest["sha256"].str()) &&
                name != screenshotName(digest["sha256"].str(), name.ends_with(".jpg"))) {
                throw refused(
                    elided(name, 200) +
                    " is neither a bundle's file nor a policy named by its digest, nor a screenshot");
            }
        }
    }

    void note(Verification::File file) {
        if (m_result.problem.empty()) {
            m_result.problem = file.problem;
        }
        m_result.files.push_back(std::move(file));
    }

    void check(const std::string& name, const std::function<void()>& work) {
        Verification::File file{name, static_cast<std::uint64_t>(m_listed[name]["bytes"].integer())};
        try {
            work();
        } catch (const Error& error) {
            if (error.kind() != Error::Kind::Refused) {
                throw;
            }
            file.problem = describe(error);
        }
        note(std::move(file));
    }

    receipts::FileDigest read(const std::string& name, const Sink& sink) {
        receipts::FileDigest digest;
        m_zip.read(entryNamed(m_zip, name), [&](std::string_view bytes) {
            m_read += static_cast<double>(bytes.size());
            if (m_reader) {
                m_reader(name, bytes, m_read / m_total);
            }
            digest.add(bytes);
            sink(bytes);
        });
        return digest;
    }

    void requireDigest(const std::string& name, const receipts::FileDigest& actual) const {
        if (actual.json() != m_listed[name]) {
            throw refused(name + " was changed: it does not match its digest in the manifest");
        }
    }

    void checkFile(const std::string& name) {
        if (Json(entryNamed(m_zip, name).size) != m_listed[name]["bytes"]) {
            throw refused(name + " was changed: it does not match its size in the manifest");
        }
        const auto copy = [&](const Sink& sink) { requireDigest(name, read(name, sink)); };
        if (const std::string id = runNamedBy(name); !id.empty()) {
            m_proof->addRun(id, proveNestedRun(id, m_manifest.key, m_budget, copy));
        } else {
            copy([](std::string_view) {});
        }
    }

    receipts::FileDigest readChain(ChainCheck& chain) {
        receipts::FileDigest digest;
        try {
            digest = read(receiptsName, [&chain](std::string_view bytes) { chain.feed(bytes); });
        } catch (const Error&) {
            chain.catchUp(); // A line may be at fault before the place where the zip is.
            throw;
        }
        chain.catchUp();
        return digest;
    }

    /// The chain is checked before the file's digest, since it can tell which line is wrong.
    Json checkReceipts() {
        ChainCheck chain(m_manifest.key, m_manifest.content, m_each);
        try {
            const receipts::FileDigest digest = readChain(chain);
            m_result.soundReceipts = chain.sound();
            Json seal = chain.finish();
            requireDigest(receiptsName, digest);
            if (m_proof) {
                m_proof->finish();
            }
            return seal;
        } catch (const Error&) {
            m_result.soundReceipts = chain.sound();
            throw;
        }
    }

    const ZipReader& m_zip;
    const Manifest& m_manifest;
    const Json& m_listed;
    const Reader& m_reader;
    EachReceipt m_each;
    std::uint64_t& m_budget;
    std::optional<WorkflowProof> m_proof;
    Verification& m_result;
    double m_total = 0;
    double m_read = 0;
};

/// Only a bundle within another has `each`.
Verification verifyZip(const fs::path& file, const RequireSigner& signer, const Reader& reader,
                       std::uint64_t& budget, const EachReceipt& each) {
    Verification result;
    try {
        const ZipReader zip(file);
        const Manifest manifest = readManifest(zip);
        result.signer = manifest.key.text();
        if (signer) {
            signer(result.signer);
        }
        result.workflow = manifest.content["format"].str() == workflowFormatName;
        if (result.workflow && each) {
            throw refused("it is a workflow's bundle, and not a run's");
        }
        ContentCheck(zip, manifest, reader, each, budget, result).run();
    } catch (const Error& error) {
        if (error.kind() != Error::Kind::Refused) {
            throw;
        }
        result.problem = describe(error);
    }
    return result;
}

} // namespace

Verification verifyBundle(const fs::path& file, const RequireSigner& signer, const Reader& reader) {
    std::uint64_t budget = maxUnpackedBytes;
    return verifyZip(file, signer, reader, budget, {});
}

Verification verifyNested(const fs::path& file, const receipts::PublicKey& signer, std::uint64_t& budget,
                          const EachReceipt& each) {
    const auto same = [expected = signer.text()](const std::string& key) {
        if (key != expected) {
            throw refused("it is signed by another key: " + key + ", not " + expected);
        }
    };
    return verifyZip(file, same, {}, budget, each);
}

} // namespace nodgate::bundle
