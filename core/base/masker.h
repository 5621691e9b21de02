#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nodgate {

/// Overwrites known secret values with asterisks in a stream, wherever the stream is cut.
/// Lengths never change, so a Content-Length stays right.
class Masker {
public:
    /// A shorter value would match ordinary text, and masking it would give it away.
    static constexpr std::size_t shortestSecret = 8;

    explicit Masker(const std::vector<std::string>& secrets = {});

    bool empty() const { return m_secrets.empty(); }
    /// Masks a whole text; the stream is not affected.
    std::string mask(std::string_view text) const;
    /// Whether mask() would find anything.
    bool isIn(std::string_view text) const;

    /// Returns what is safe so far. An ending that may begin a secret is held back.
    std::string feed(std::string_view bytes);
    /// Whether feed() would return `bytes` as they are and hold nothing, so that it may be left out.
    bool passesWhole(std::string_view bytes) const;
    bool holdsBytes() const { return m_tail.size() > m_released; }
    /// For a stream that has gone quiet: gives up held bytes that are too few to matter, so that
    /// typing echoes. If they do turn out to begin a secret, the rest of it is still masked.
    std::string releaseShortTail();
    /// Ends the stream and returns what was held.
    std::string finish();

private:
    void overwrite(std::string_view source, std::string& target) const;
    /// The size of the longest ending that may begin a secret.
    std::size_t openEnd(std::string_view text) const;

    std::vector<std::string> m_secrets;
    std::string m_tail;         ///< The stream's longest ending that may begin a secret.
    std::string m_maskedTail;   ///< The same, as it will be written.
    std::size_t m_released = 0; ///< How much of the tail was written already.
};

} // namespace nodgate
