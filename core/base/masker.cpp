#include "core/base/masker.h"

#include <algorithm>

namespace nodgate {

Masker::Masker(const std::vector<std::string>& secrets) {
    std::ranges::copy_if(secrets, std::back_inserter(m_secrets),
                         [](const std::string& secret) { return secret.size() >= shortestSecret; });
}

void Masker::overwrite(std::string_view source, std::string& target) const {
    for (const std::string& secret : m_secrets) {
        for (auto at = source.find(secret); at != std::string_view::npos; at = source.find(secret, at + 1)) {
            target.replace(at, secret.size(), secret.size(), '*');
        }
    }
}

std::string Masker::mask(std::string_view text) const {
    std::string masked(text);
    overwrite(text, masked);
    return masked;
}

std::string Masker::feed(std::string_view bytes) {
    if (empty()) {
        return std::string(bytes);
    }
    const std::string source = m_tail + std::string(bytes);
    std::string masked = m_maskedTail + std::string(bytes);
    overwrite(source, masked);

    std::size_t held = 0;
    for (const std::string& secret : m_secrets) {
        for (std::size_t size = std::min(secret.size() - 1, source.size()); size > held; --size) {
            if (source.ends_with(std::string_view(secret).substr(0, size))) {
                held = size;
                break;
            }
        }
    }
    const std::size_t safe = source.size() - held;
    m_tail = source.substr(safe);
    m_maskedTail = masked.substr(safe);
    masked.resize(safe);
    masked.erase(0, m_released);
    m_released -= std::min(m_released, safe);
    return masked;
}

std::string Masker::releaseShortTail() {
    if (m_tail.size() >= shortestSecret) {
        return {};
    }
    std::string out = m_maskedTail.substr(m_released);
    m_released = m_tail.size();
    return out;
}

std::string Masker::finish() {
    std::string out = m_maskedTail.substr(m_released);
    m_tail.clear();
    m_maskedTail.clear();
    m_released = 0;
    return out;
}

} // namespace nodgate
