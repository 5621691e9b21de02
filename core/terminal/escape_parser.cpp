#include "core/terminal/escape_parser.h"

#include "core/base/text.h"
#include "core/terminal/line.h"

#include <algorithm>

namespace nodgate::terminal {
namespace {

constexpr char escapeByte = 0x1B;
constexpr std::string_view replacementCharacter = "\uFFFD";

bool isAsciiControl(char byte) {
    return static_cast<unsigned char>(byte) < 0x20 || byte == 0x7F;
}

bool isAsciiByte(char byte) {
    return static_cast<unsigned char>(byte) < 0x80;
}

/// CAN and SUB.
bool cancelsSequence(char byte) {
    return byte == 0x18 || byte == 0x1A;
}

std::size_t printablePrefix(std::string_view bytes) {
    std::size_t size = printableAsciiPrefix(bytes);
    while (size < bytes.size() && !isAsciiByte(bytes[size])) {
        const CodePoint point = decodeUtf8(bytes.substr(size));
        if (!point.valid || !isPrintable(point.value)) {
            break;
        }
        size += point.length;
        size += printableAsciiPrefix(bytes.substr(size));
    }
    return size;
}

} // namespace

void EscapeParser::parse(std::string_view bytes) {
    std::string joined;
    if (!m_partial.empty()) {
        joined = m_partial.append(bytes);
        bytes = joined;
    }
    m_partial = bytes.substr(bytes.size() - incompleteUtf8Tail(bytes));
    bytes.remove_suffix(m_partial.size());

    while (!bytes.empty()) {
        if (!isAsciiByte(bytes.front()) && (m_phase == Phase::Escape || m_phase == Phase::Sequence)) {
            m_phase = Phase::Ground;
        }
        if (m_phase == Phase::Ground && !isAsciiControl(bytes.front())) {
            bytes.remove_prefix(parseText(bytes));
        } else if (m_phase == Phase::Ground && bytes.starts_with("\x1B[")) {
            enter(Phase::Sequence);
            bytes.remove_prefix(2);
            for (;
                 m_phase == Phase::Sequence && !bytes.empty() && bytes.front() >= ' ' && bytes.front() <= '~';
                 bytes.remove_prefix(1)) {
                parseSequence(bytes.front());
            }
        } else {
            parseByte(bytes.front());
            bytes.remove_prefix(1);
        }
    }
}

void EscapeParser::endStream() {
    if (!m_partial.empty() && m_phase == Phase::Ground) {
        onText(replacementCharacter);
    }
    m_partial.clear();
    m_phase = Phase::Ground;
}

std::size_t EscapeParser::parseText(std::string_view bytes) {
    if (const std::size_t size = printablePrefix(bytes); size > 0) {
        onText(bytes.substr(0, size));
        return size;
    }
    const CodePoint point = decodeUtf8(bytes);
    if (!point.valid) {
        onText(replacementCharacter);
    }
    return point.length;
}

void EscapeParser::parseByte(char byte) {
    if (m_phase == Phase::Osc || m_phase == Phase::OtherString) {
        parseString(byte);
    } else if (byte == escapeByte) {
        enter(Phase::Escape);
    } else if (cancelsSequence(byte)) {
        m_phase = Phase::Ground;
    } else if (isAsciiControl(byte)) {
        if (byte != 0x7F) {
            onControl(byte);
        }
    } else if (m_phase == Phase::Escape) {
        parseEscape(byte);
    } else {
        parseSequence(byte);
    }
}

void EscapeParser::parseEscape(char byte) {
    const bool plain = m_csi.intermediate == 0;
    if (byte < '0') {
        m_malformed = !plain;
        m_csi.intermediate = byte;
    } else if (plain && byte == '[') {
        enter(Phase::Sequence);
    } else if (plain && byte == ']') {
        enter(Phase::Osc);
    } else if (plain && (byte == 'P' || byte == 'X' || byte == '^' || byte == '_')) {
        enter(Phase::OtherString);
    } else {
        m_phase = Phase::Ground;
        if (!m_malformed && byte != '\\') {
            onEscape(m_csi.intermediate, byte);
        }
    }
}

void EscapeParser::parseSequence(char byte) {
    auto& parameters = m_csi.parameters;
    if (byte >= '@') {
        m_phase = Phase::Ground;
        m_csi.command = byte;
        if (!m_malformed) {
            onCsi(m_csi);
        }
    } else if (m_csi.intermediate != 0 || parameters.size() > Csi::maxParameters) {
        m_malformed = true;
    } else if (byte < '0') {
        m_csi.intermediate = byte;
    } else if (byte > ';') {
        m_malformed = m_malformed || m_csi.leader != 0 || !parameters.empty();
        m_csi.leader = byte;
    } else {
        if (parameters.empty()) {
            parameters.emplace_back();
        }
        if (byte <= '9') {
            parameters.back().value = std::min(parameters.back().value * 10 + (byte - '0'), Csi::maxValue);
        } else {
            parameters.push_back({.joined = byte == ':'});
        }
    }
}

void EscapeParser::parseString(char byte) {
    if (byte == escapeByte || byte == '\a') {
        if (m_phase == Phase::Osc && m_stringBytes <= maxOscBytes) {
            onOsc(m_osc);
        }
        enter(byte == escapeByte ? Phase::Escape : Phase::Ground);
    } else if (cancelsSequence(byte) || ++m_stringBytes >= maxStringBytes) {
        m_phase = Phase::Ground;
    } else if (m_stringBytes <= maxOscBytes) {
        m_osc += byte;
    }
}

void EscapeParser::enter(Phase phase) {
    m_phase = phase;
    m_malformed = false;
    m_csi.leader = 0;
    m_csi.intermediate = 0;
    m_csi.parameters.clear();
    m_osc.clear();
    m_stringBytes = 0;
}

} // namespace nodgate::terminal
