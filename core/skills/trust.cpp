#include "core/skills/trust.h"

#include <algorithm>

namespace nodgate::skills {
namespace {

std::string labelOf(const Finding& finding) {
    return finding.id + " in " + finding.where;
}

} // namespace

Trust::Trust(fs::path file, const receipts::Keyring& own) : m_file(std::move(file)) {
    const Json stored = receipts::readSignersFile(m_file);
    m_signers = receipts::Signers(own.listing(), stored["signers"].items());
    m_accepted = stored["accepted"].members();
}

void Trust::addSigner(std::string_view key, const std::string& name) {
    m_signers.add(key, name);
    save();
}

void Trust::removeSigner(std::string_view keyOrName) {
    m_signers.remove(keyOrName, "nodgate skill signers");
    save();
}

bool Trust::accepts(const std::string& digest, const Finding& finding) const {
    return std::ranges::count(m_accepted[digest].items(), Json(labelOf(finding))) > 0;
}

void Trust::accept(const std::string& digest, const std::vector<Finding>& findings) {
    Json::Array labels(findings.size());
    std::ranges::transform(findings, labels.begin(), labelOf);
    m_accepted.set(digest, std::move(labels));
    save();
}

void Trust::save() const {
    receipts::writeSignersFile(m_file, m_signers, Json::object({{"accepted", m_accepted}}));
}

} // namespace nodgate::skills
