#include "core/scan/unwrap.h"

#include "core/base/text.h"
#include "core/scan/blocks.h"
#include "core/scan/reading.h"
#include "core/scan/streams.h"
#include "core/scan/tokens.h"

#include <algorithm>
#include <array>

namespace nodgate::scan {
namespace {

/// All readings together may be this many times the size of the text and of what was inflated.
constexpr std::size_t workFactor = 16;
constexpr std::size_t leastWork = 1 << 20;
/// How often one call tries bytes as a stream with no magic number.
constexpr std::size_t mostGuesses = 16;

constexpr std::size_t shortestStream = 16;

/// A long list of numbers decodes, by chance, to lines such as "3333" and "@D@D@D", and those decode
/// again without end. A line that only repeats a few bytes has no room for a secret.
bool onlyRepeats(std::string_view text) {
    constexpr std::size_t period = 12; // A multiple of 1, 2, 3, 4 and 6.
    return std::ranges::all_of(split(text, '\n'), [](std::string_view line) {
        line.remove_suffix(line.ends_with('\xFF') ? 1 : 0);
        return line.size() <= period || line.starts_with(line.substr(period));
    });
}

class Unwrapper {
public:
    Unwrapper(std::size_t size, const std::function<void(const Layer&)>& visit, const UnwrapLimits& limits)
        : m_visit(visit), m_limits(limits), m_streams(inflationLimit(size, limits.inflated)),
          m_work(leastWork + size * workFactor), m_guesses(limits.guessStreams ? mostGuesses : 0) {}

    void read(const Layer& layer, std::size_t depth) {
        m_visit(layer);
        Reading inflated("compression");
        readTokens(layer, depth, inflated);
        inflate(layer.classified, layer.text, {}, depth == 0, inflated);
        descend(layer, inflated, depth);
        descend(layer, Reading::ofEscapes(layer.classified), depth);
    }

    std::string problem() const { return m_problem.empty() ? m_streams.problem() : m_problem; }

private:
    /// `searched` is `bytes`, classified or not. `token` is what they were decoded from, if anything.
    void inflate(const auto& searched, std::string_view bytes, std::string_view token, bool guess,
                 Reading& inflated) {
        const auto keep = [&](std::string_view content, std::string_view stream) {
            m_work += content.size() * workFactor;
            inflated.add(content, token.empty() ? stream : token);
        };
        m_streams.find(searched, std::cref(keep));
        if (guess && m_guesses > 0 && !sniffCodec(bytes) &&
            findByte(bytes.substr(0, 64), 0, unusualBytes) < shortestStream) {
            --m_guesses;
            m_streams.guess(bytes, std::cref(keep));
        }
    }

    void readTokens(const Layer& layer, std::size_t depth, Reading& inflated) {
        std::array readings{Reading("base64"), Reading("base32"), Reading("hex"), Reading("character codes")};
        const char* lastToken = nullptr;
        const auto keep = [&](TokenKind kind, std::string_view bytes, std::string_view token) {
            readings.at(static_cast<std::size_t>(kind)).addText(bytes, token);
            if (bytes.size() >= shortestStream) {
                inflate(bytes, bytes, token, kind == TokenKind::Base64 && token.data() != lastToken,
                        inflated);
            }
            lastToken = token.data();
        };
        decodeTokens(layer.classified, m_limits.shortestToken, std::cref(keep));
        for (const Reading& reading : readings) {
            descend(layer, reading, depth);
        }
    }

    void descend(const Layer& outer, const Reading& reading, std::size_t depth) {
        if (reading.text().empty()) {
            return;
        }
        if (depth == m_limits.depth && onlyRepeats(reading.text())) {
            return;
        }
        if (depth == m_limits.depth) {
            m_problem = "it is nested more than " + std::to_string(depth) + " deep";
            return;
        }
        if (reading.text().size() > m_work) {
            m_problem = "it can be read in too many ways";
            return;
        }
        m_work -= reading.text().size();
        const std::string via =
            std::string(outer.via).append(depth > 0 ? ", " : "").append(reading.disguise());
        const auto origin = [&](std::string_view part) { return outer.origin(reading.origin(part)); };
        read({reading.text(), via, origin, ClassifiedText(reading.text())}, depth + 1);
    }

    const std::function<void(const Layer&)>& m_visit;
    const UnwrapLimits& m_limits;
    StreamFinder m_streams;
    std::size_t m_work;
    std::size_t m_guesses;
    std::string m_problem;
};

} // namespace

std::string unwrap(std::string_view text, const std::function<void(const Layer&)>& visit,
                   const UnwrapLimits& limits) {
    Unwrapper unwrapper(text.size(), visit, limits);
    unwrapper.read({text, {}, [](std::string_view part) { return part; }, ClassifiedText(text)}, 0);
    return unwrapper.problem();
}

} // namespace nodgate::scan
