#include "core/bundle/chain_check.h"

#include "core/base/error.h"
#include "core/bundle/format.h"
#include "core/identity/delegation.h"

#include <algorithm>
#include <thread>

namespace nodgate::bundle {
namespace {

constexpr std::size_t batchBytes = 128 << 10;

/// Enough to keep every core busy while the oldest batch is awaited.
std::size_t mostQueuedBytes() {
    static const std::size_t cores = std::clamp(std::thread::hardware_concurrency(), 1U, 64U);
    return (2 * cores + 1) * batchBytes;
}

} // namespace

ChainCheck::ChainCheck(const receipts::PublicKey& key, const Json& manifest, EachReceipt each)
    : m_key(key), m_manifest(manifest), m_workflow(manifest["format"].str() == workflowFormatName),
      m_record(manifest[m_workflow ? "workflow" : "run"]), m_each(std::move(each)),
      m_head{m_workflow ? sha256Hex(m_record["name"].str()) : receipts::taskDigest(m_record)} {}

void ChainCheck::feed(std::string_view bytes) {
    while (!bytes.empty()) {
        const std::size_t end = std::min(bytes.find('\n'), bytes.size());
        if (m_unread.size() - m_whole + end > receipts::maxReceiptBytes) {
            catchUp();
            require(false, "it is longer than the limit of 4 MiB");
        }
        m_unread.append(bytes.substr(0, end + 1));
        if (end == bytes.size()) {
            return;
        }
        bytes.remove_prefix(end + 1);
        m_whole = m_unread.size();
        if (m_whole >= batchBytes) {
            startBatch(std::launch::async | std::launch::deferred); // Deferred where no thread can be had.
        }
        while (m_queued > mostQueuedBytes()) {
            checkOldestBatch();
        }
    }
}

void ChainCheck::catchUp() {
    startBatch(std::launch::deferred);
    while (!m_batches.empty()) {
        checkOldestBatch();
    }
}

std::vector<ChainCheck::Line> ChainCheck::examine(const receipts::PublicKey& key, std::string_view text) {
    std::vector<Line> lines;
    while (!text.empty() && (lines.empty() || lines.back().isSigned)) {
        Line& line = lines.emplace_back(Line{text.substr(0, text.find('\n'))});
        text.remove_prefix(line.text.size() + 1);
        line.isSigned = receipts::hasSignature(key, receipts::Purpose::Receipt, line.text);
        line.hash = sha256Hex(line.text);
        try {
            // Parsed, a line takes many times its size, so only one long line is held so at a time.
            line.receipt = line.isSigned && line.text.size() < batchBytes ? Json::parse(line.text) : Json();
        } catch (const Error&) { // It fails again in its turn.
        }
    }
    return lines;
}

void ChainCheck::startBatch(std::launch how) {
    Batch& batch = m_batches.emplace_back(Batch{m_unread.substr(0, m_whole)});
    m_unread.erase(0, std::exchange(m_whole, 0));
    m_queued += batch.text.size();
    batch.lines = std::async(how, examine, m_key, std::string_view(batch.text));
}

void ChainCheck::checkOldestBatch() {
    try {
        for (Line& line : m_batches.front().lines.get()) {
            checkLine(line);
        }
    } catch (const Error&) {
        // Nothing after the first fault counts.
        m_batches.clear();
        m_whole = 0;
        throw;
    }
    m_queued -= m_batches.front().text.size();
    m_batches.pop_front();
}

Json ChainCheck::finish() const {
    require(m_unread.empty(), "it is cut short");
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

void ChainCheck::checkLine(Line& line) {
    require(line.isSigned, "its signature does not hold: it was changed, or another key signed it");
    Json receipt = std::move(line.receipt);
    try {
        if (receipt.isNull()) {
            receipt = Json::parse(line.text);
        }
    } catch (const Error& error) {
        require(false, error.what());
    }
    require(!m_head.sealed || receipt["kind"].str() == receipts::reopenKind, "it comes after the seal");
    require(receipt["v"] == Json(receipts::receiptVersion), "its format version is unknown");
    require(receipt["run"] == m_record["id"], "it belongs to another run");
    if (receipt["seq"] != Json(m_head.seq + 1)) {
        require(false, "it is receipt " + std::to_string(receipt["seq"].integer()) +
                           ": receipts were dropped or reordered");
    }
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
    m_head.hash = std::move(line.hash);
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
