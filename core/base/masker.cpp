#include "core/base/masker.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace nodgate {
namespace {

/// In a long text, memmem() skips ahead where find() stops at each likeness of the first byte.
std::size_t findIn(std::string_view text, std::string_view secret, std::size_t from) {
    constexpr std::size_t longText = 1024;
    if (text.size() - from < longText) {
        return text.find(secret, from);
    }
    const void* found = ::memmem(text.data() + from, text.size() - from, secret.data(), secret.size());
    return found != nullptr ? static_cast<const char*>(found) - text.data() : std::string_view::npos;
}

} // namespace

Masker::Masker(const std::vector<std::string>& secrets) {
    std::ranges::copy_if(secrets, std::back_inserter(m_secrets),
                         [](const std::string& secret) { return secret.size() >= shortestSecret; });
}

void Masker::overwrite(std::string_view source, std::string& target) const {
    for (const std::string& secret : m_secrets) {
        for (auto at = findIn(source, secret, 0); at != std::string_view::npos;
             at = findIn(source, secret, at + 1)) {
            target.replace(at, secret.size(), secret.size(), '*');
        }
    }
}

std::string Masker::mask(std::string_view text) const {
    std::string masked(text);
    overwrite(text, masked);
    return masked;
}

bool Masker::isIn(std::string_view text) const {
    return std::ranges::any_of(m_secrets, [text](const std::string& secret) {
        return findIn(text, secret, 0) != std::string_view::npos;
    });
}

std::size_t Masker::openEnd(std::string_view text) const {
    std::size_t held = 0;
    for (const std::string& secret : m_secrets) {
        for (std::size_t size = std::min(secret.size() - 1, text.size()); size > held; --size) {
            if (text[text.size() - size] == secret[0] &&
                text.ends_with(std::string_view(secret).substr(0, size))) {
                held = size;
                break;
            }
        }
    }
    return held;
}

bool Masker::passesWhole(std::string_view bytes) const {
    return m_tail.empty() && openEnd(bytes) == 0 && !isIn(bytes);
}

std::string Masker::feed(std::string_view bytes) {
    if (empty()) {
        return std::string(bytes);
    }
    const std::string joined = m_tail.empty() ? std::string() : std::string(m_tail).append(bytes);
    const std::string_view source = m_tail.empty() ? bytes : joined;
    std::string masked = std::exchange(m_maskedTail, {});
    masked.append(bytes);
    overwrite(source, masked);

    const std::size_t safe = source.size() - openEnd(source);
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
