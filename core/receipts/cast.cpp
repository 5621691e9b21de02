#include "core/receipts/cast.h"

#include "core/base/text.h"

namespace nodgate::receipts {
namespace {

constexpr std::size_t castPieceBytes = std::size_t{128} << 10;

} // namespace

void CastWriter::begin(std::string& out, std::string_view size) {
    std::vector<std::string> parts = split(size, 'x');
    parts.resize(2);
    const std::int64_t width = parseInteger(parts[0]).value_or(0);
    const std::int64_t height = parseInteger(parts[1]).value_or(0);
    const bool known = width > 0 && height > 0;
    const Json header =
        Json::object({{"version", 2}, {"width", known ? width : 80}, {"height", known ? height : 24}});
    out += header.dump() + "\n";
}

void CastWriter::end(std::string& out) {
    addEvent(out, 'o', std::exchange(m_unfinished, {}));
}

void CastWriter::add(std::string& out, const store::Chunk& chunk) {
    m_ms = std::max(m_ms, chunk.ms); // Players reject time that runs backwards.
    if (chunk.kind != 'o') {
        addEvent(out, chunk.kind, chunk.data);
        return;
    }
    const std::string joined = m_unfinished.empty() ? std::string() : m_unfinished + chunk.data;
    const std::string_view bytes = joined.empty() ? chunk.data : joined;
    const std::size_t whole = bytes.size() - incompleteUtf8Tail(bytes);
    addEvent(out, 'o', bytes.substr(0, whole));
    m_unfinished = bytes.substr(whole);
}

void CastWriter::addEvent(std::string& out, char kind, std::string_view data) const {
    if (data.empty()) {
        return;
    }
    out += "[" + std::to_string(m_ms / 1000) + "." + std::to_string(1000 + m_ms % 1000).substr(1) + ",";
    appendJsonString(out, {&kind, 1});
    out += ',';
    appendJsonString(out, data);
    out += "]\n";
}

bool CastReader::next(std::string& piece) {
    piece.clear();
    if (!std::exchange(m_begun, true)) {
        CastWriter::begin(piece, m_store.firstResize(m_run));
    }
    const std::vector<store::Chunk> chunks = m_store.chunks(m_run, m_lastId, castPieceBytes);
    for (const store::Chunk& chunk : chunks) {
        m_lastId = chunk.id;
        m_writer.add(piece, chunk);
    }
    if (chunks.empty()) {
        m_writer.end(piece);
    }
    return !chunks.empty() || !piece.empty();
}

} // namespace nodgate::receipts
