#include "core/receipts/cast.h"

#include "core/base/text.h"

namespace nodgate::receipts {
namespace {

constexpr std::size_t castPieceBytes = std::size_t{128} << 10;

std::string castHeader(std::string_view size) {
    std::vector<std::string> parts = split(size, 'x');
    parts.resize(2);
    const std::int64_t width = parseInteger(parts[0]).value_or(0);
    const std::int64_t height = parseInteger(parts[1]).value_or(0);
    const bool known = width > 0 && height > 0;
    const Json header =
        Json::object({{"version", 2}, {"width", known ? width : 80}, {"height", known ? height : 24}});
    return header.dump() + "\n";
}

} // namespace

bool CastReader::next(std::string& piece) {
    piece = std::exchange(m_begun, true) ? "" : castHeader(m_store.firstResize(m_run));
    const std::vector<store::Chunk> chunks = m_store.chunks(m_run, m_lastId, castPieceBytes);
    for (const store::Chunk& chunk : chunks) {
        addChunk(piece, chunk);
    }
    if (chunks.empty()) {
        addEvent(piece, 'o', std::exchange(m_unfinished, {}));
    }
    return !chunks.empty() || !piece.empty();
}

void CastReader::addChunk(std::string& out, const store::Chunk& chunk) {
    m_lastId = chunk.id;
    m_ms = std::max(m_ms, chunk.ms); // Players reject time that runs backwards.
    if (chunk.kind != 'o') {
        addEvent(out, chunk.kind, chunk.data);
        return;
    }
    m_unfinished += chunk.data;
    const std::size_t whole = m_unfinished.size() - incompleteUtf8Tail(m_unfinished);
    addEvent(out, 'o', std::string_view(m_unfinished).substr(0, whole));
    m_unfinished.erase(0, whole);
}

void CastReader::addEvent(std::string& out, char kind, std::string_view data) const {
    if (data.empty()) {
        return;
    }
    out += "[" + std::to_string(m_ms / 1000) + "." + std::to_string(1000 + m_ms % 1000).substr(1) + ",";
    appendJsonString(out, {&kind, 1});
    out += ',';
    appendJsonString(out, data);
    out += "]\n";
}

} // namespace nodgate::receipts
