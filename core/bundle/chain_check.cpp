#include "core/bundle/chain_check.h"

#include "core/base/error.h"
#include "core/bundle/format.h"
#include "core/identity/delegation.h"

namespace nodgate::bundle {

ChainCheck::ChainCheck(const receipts::PublicKey& key, const Json& manifest, EachReceipt each)
    : m_key(key), m_manifest(manifest), m_workflow(manifest["format"].str() == workflowFormatName),
      m_record(manifest[m_workflow ? "workflow" : "run"]), m_each(std::move(each)),
      m_head{m_workflow ? sha256Hex(m_record["name"].str()) : receipts::taskDigest(m_record)} {}

void ChainCheck::feed(std::string_view bytes) {
    while (!bytes.empty()) {
        const std::size_t end = bytes.find('\n');
        m_line.append(bytes.substr(0, end));
        require(m_line.size() <= receipts::maxReceiptBytes, "it is longer than the limit of 4 MiB");
        if (end == std::string_view::npos) {
            return;
        }
        checkLine(m_line);
        m_line.clear();
        bytes.remove_prefix(end + 1);
    }
}

Json ChainCheck::finish() const {
    require(m_line.empty(), "it is cut short");
    const Json& chain = m_manifest["chain"];
    if (m_head.seq == 0 || m_head.seq != chain["receipts"].integer()) {
        throw refused(std::string(receiptsName) + " ends after " + std::to_string(m_head.seq) +
                      " receipts, but the manifest counts " + std::to_string(chain["receipts"].integer()));
    }
    if (m_head.hash != chain["head"].str()) {
        throw refused(std::string(receiptsName) + " ends in another receipt than the manifest names");
    }
    if (chain["sealed"] != Json(m_head.sealed)) {
        throw refused("the manifest and the receipts disagree about whether the run is sealed");
    }
    return m_seal;
}

void ChainCheck::checkLine(std::string_view line) {
    require(receipts::hasSignature(m_key, receipts::Purpose::Receipt, line),
            "its signature does not hold: it was changed, or another key signed it");
    Json receipt;
    try {
        receipt = Json::parse(line);
    } catch (const Error& error) {
        require(false, error.what());
    }
    require(!m_head.sealed || receipt["kind"].str() == receipts::reopenKind, "it comes after the seal");
    require(receipt["v"] == Json(receipts::receiptVersion), "its format version is unknown");
    require(receipt["run"] == m_record["id"], "it belongs to another run");
    require(receipt["seq"] == Json(m_head.seq + 1), "it is receipt " +
                                                        std::to_string(receipt["seq"].integer()) +
                                                        ": receipts were dropped or reordered");
    require(receipt["prev"].str() == m_head.hash, "it does not link to the receipt before it");
    require(receipt["task"].str() == m_head.task, "it was signed for another task than the manifest gives");
    if (m_workflow) {
        require(receipt["policy"] == m_manifest["files"][workflowName]["sha256"],
                "it was signed for another workflow.yaml");
    } else {
        require(m_manifest["files"].has(receipts::policyName(receipt["policy"].str())),
                "the bundle has no file for its policy");
    }
    if (const Json& detail = receipt["detail"]; receipt["kind"].str() == "screenshot") {
        require(detail["sha256"].isString() &&
                    m_manifest["files"][detail["file"].str()]["sha256"] == detail["sha256"],
                "the bundle has no file for its screenshot");
    }
    checkDelegation(receipt);
    m_head.sealed = receipt["kind"].str() == receipts::sealKind;
    m_seal = m_head.sealed ? receipt["detail"] : Json();
    if (m_head.sealed) {
        checkSeal(m_seal);
    }
    m_head.hash = sha256Hex(line);
    try {
        if (m_each) {
            m_each(receipt, m_head.hash);
        }
    } catch (const Error& error) {
        require(false, error.what());
    }
    ++m_head.seq;
}

void ChainCheck::checkDelegation(const Json& receipt) const {
    const Json& detail = receipt["detail"];
    const bool starts = receipt["kind"].str() == "start";
    if ((starts && detail.has("identity")) || detail.has("delegation")) {
        const std::string fault = identity::delegationProblem(detail["delegation"], m_key.text(),
                                                              receipt["run"].str(), receipt["policy"].str());
        require(fault.empty(), fault);
        const Json delegate = identity::delegateOf(detail["delegation"]);
        require(delegate["key"] == m_record["identity"]["key"] && (!starts || delegate == detail["identity"]),
                "its delegation is not from the identity that the run names");
    }
}

void ChainCheck::checkSeal(const Json& seal) const {
    const Json& files = m_manifest["files"];
    require(seal["receipts"] == Json(m_head.seq + 1), "the seal counts another number of receipts");
    if (m_head.seq + 1 < m_manifest["chain"]["receipts"].integer()) {
        return; // The run went on, so this seal describes files as they were then.
    }
    if (m_workflow) {
        return; // It has neither file.
    }
    require(seal["transcript"] == files[transcriptName], "the seal is for another transcript.cast");
    require(seal["patch"] == files[receipts::patchName], "the seal is for another changes.patch");
}

void ChainCheck::require(bool condition, std::string_view problem) const {
    if (!condition) {
        throw refused(std::string(receiptsName) + ", line " + std::to_string(m_head.seq + 1) + ": " +
                      std::string(problem));
    }
}

std::vector<std::string> gapsOf(const Json& sealDetail) {
    std::vector<std::string> gaps;
    if (sealDetail["interrupted"].boolean()) {
        gaps.emplace_back("The daemon ended during the run, so its last moments may be missing.");
    }
    if (const std::int64_t lost = sealDetail["lost_receipts"].integer(); lost != 0) {
        gaps.push_back("Receipts that could not be stored: " + std::to_string(lost) + ".");
    }
    if (const std::int64_t lost = sealDetail["lost_chunks"].integer(); lost != 0) {
        gaps.push_back("Pieces of the transcript that could not be stored: " + std::to_string(lost) + ".");
    }
    return gaps;
}

} // namespace nodgate::bundle
