#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace nodgate::terminal {

/// A control sequence: ESC [ leader parameters intermediate command.
struct Csi {
    static constexpr std::size_t maxParameters = 64;
    static constexpr int maxValue = 65'535;

    struct Parameter {
        int value = 0;       ///< 0 where it is left out.
        bool joined = false; ///< A colon, not a semicolon, stands before it.
    };

    char leader = 0;
    char intermediate = 0;
    char command = 0;
    std::vector<Parameter> parameters;

    int at(std::size_t index) const { return index < parameters.size() ? parameters[index].value : 0; }
    /// A count or a position, for which 0 means 1.
    int count(std::size_t index = 0) const { return at(index) > 0 ? at(index) : 1; }
};

/// Cuts terminal output into text and controls, in bounded memory and the same way wherever the
/// stream is cut. It stands before libvterm's parser, which overflows on hostile sequences, and
/// serves clients that do not link libvterm. Malformed sequences and control strings other than
/// short OSCs are dropped.
class EscapeParser {
public:
    static constexpr std::size_t maxOscBytes = 4096;
    /// A control string that is never closed hides no more than this.
    static constexpr std::size_t maxStringBytes = std::size_t{1} << 20;

    virtual ~EscapeParser() = default;

protected:
    void parse(std::string_view bytes);
    /// Ends the stream: half a character becomes U+FFFD, and half a sequence is dropped.
    void endStream();

    /// Whole printable characters. Bytes that are not UTF-8 arrive as U+FFFD.
    virtual void onText(std::string_view text) = 0;
    /// A C0 control other than ESC.
    virtual void onControl(char control) = 0;
    virtual void onEscape(char intermediate, char command) = 0;
    virtual void onCsi(const Csi& csi) = 0;
    /// `content` is unchecked bytes.
    virtual void onOsc(std::string_view content) = 0;

private:
    enum class Phase { Ground, Escape, Sequence, Osc, OtherString };

    std::size_t parseText(std::string_view bytes);
    void parseByte(char byte);
    void parseEscape(char byte);
    void parseSequence(char byte);
    void parseString(char byte);
    void enter(Phase phase);

    Phase m_phase = Phase::Ground;
    Csi m_csi;
    bool m_malformed = false;
    std::string m_osc;
    std::size_t m_stringBytes = 0;
    std::string m_partial; ///< The start of a character that the last piece cut.
};

} // namespace nodgate::terminal
