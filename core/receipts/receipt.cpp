#include "core/receipts/receipt.h"

#include "core/base/clock.h"
#include "core/base/error.h"

#include <algorithm>

namespace nodgate::receipts {
namespace {

constexpr std::string_view signatureOpening = R"(,"sig":")";
constexpr std::string_view signatureClosing = R"("})";
constexpr std::size_t signatureDigits = 128;

std::size_t depthOf(const Json& value) {
    std::size_t inner = 0;
    for (const Json& item : value.items()) {
        inner = std::max(inner, depthOf(item));
    }
    for (const Json::Member& member : value.members()) {
        inner = std::max(inner, depthOf(member.second));
    }
    return value.isArray() || value.isObject() ? inner + 1 : 0;
}

/// Written straight into one string: every request of an agent waits for this.
std::string receiptText(const std::string& run, const Head& head, const Event& event) {
    std::string text;
    text.reserve(1024);
    const auto add = [&text](std::string_view opening, std::string_view value) {
        appendJsonString(text.append(opening), value);
    };
    text.append(R"({"v":)").append(std::to_string(receiptVersion));
    add(R"(,"run":)", run);
    text.append(R"(,"seq":)").append(std::to_string(head.seq + 1));
    add(R"(,"time":)", formatTime(nowMs()));
    add(R"(,"kind":)", event.kind);
    add(R"(,"verdict":)", event.verdict);
    add(R"(,"rule":)", event.rule);
    add(R"(,"summary":)", event.summary);
    add(R"(,"by":)", event.by);
    add(R"(,"task":)", head.task);
    add(R"(,"policy":)", head.policy);
    event.detail.dumpTo(text.append(R"(,"detail":)"));
    add(R"(,"prev":)", head.hash);
    text += '}';
    return text;
}

} // namespace

Head Head::after(std::string_view line) {
    const Json receipt = Json::parse(line);
    return {receipt["task"].str(), receipt["policy"].str(), receipt["seq"].integer(), sha256Hex(line),
            receipt["kind"].str() == sealKind};
}

std::string nextReceipt(const SigningKey& key, const std::string& run, Head& head, const Event& event) {
    if (depthOf(event.detail) >= Json::maxDepth) {
        throw badInput("a receipt is nested deeper than " + std::to_string(Json::maxDepth) + " levels");
    }
    std::string line = withSignature(key, Purpose::Receipt, receiptText(run, head, event));
    if (line.size() > maxReceiptBytes) {
        throw badInput("a receipt is larger than the limit of " + std::to_string(maxReceiptBytes) + " bytes");
    }
    ++head.seq;
    head.hash = sha256Hex(line);
    head.sealed = event.kind == sealKind;
    return line;
}

std::string withSignature(const SigningKey& key, Purpose purpose, std::string object) {
    const std::string signature = key.sign(purpose, object);
    object.pop_back();
    object.append(signatureOpening).append(signature).append(signatureClosing);
    return object;
}

bool hasSignature(const PublicKey& key, Purpose purpose, std::string_view line) {
    constexpr std::size_t tailSize = signatureOpening.size() + signatureDigits + signatureClosing.size();
    if (line.size() <= tailSize) {
        return false;
    }
    const std::string_view tail = line.substr(line.size() - tailSize);
    return tail.starts_with(signatureOpening) && tail.ends_with(signatureClosing) &&
           key.verifies(purpose, std::string(line.substr(0, line.size() - tailSize)) + '}',
                        tail.substr(signatureOpening.size(), signatureDigits));
}

std::string taskDigest(const Json& record) {
    return sha256Hex(Json::parse(record["task"].dump()).str());
}

std::string policyName(const std::string& digest) {
    return "policy/" + digest + ".yaml";
}

void FileDigest::add(std::string_view bytes) {
    m_hash.update(bytes);
    m_bytes += std::ssize(bytes);
}

Json FileDigest::json() const {
    return Json::object({{"sha256", m_hash.hex()}, {"bytes", m_bytes}});
}

} // namespace nodgate::receipts
