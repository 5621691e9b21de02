#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace nodgate {

/// SHA-256 of data that arrives in pieces.
class Sha256 {
public:
    Sha256();
    Sha256(Sha256&& other) noexcept;
    Sha256& operator=(Sha256&& other) noexcept;
    ~Sha256();

    void update(std::string_view bytes);
    /// The digest of everything so far, in lower-case hex. More may be added afterwards.
    std::string hex() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

std::string sha256Hex(std::string_view bytes);
/// `bytes` random bytes from the kernel, in hex.
std::string randomHex(std::size_t bytes);
std::string toBase64(std::string_view bytes);
/// Standard alphabet with padding; nothing where `text` is anything else.
std::optional<std::string> fromBase64(std::string_view text);

} // namespace nodgate
