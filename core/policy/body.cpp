#include "core/policy/body.h"

#include "core/base/text.h"
#include "core/inspect/inspect.h"
#include "core/scan/compression.h"

namespace nodgate::policy {

std::optional<std::string_view> Body::text() {
    if (!m_readable) {
        m_readable = m_bytes.empty() || decode();
    }
    if (!*m_readable) {
        return std::nullopt;
    }
    return m_decoded ? *m_decoded : m_bytes;
}

bool Body::decode() {
    std::vector<std::string> encodings;
    for (const Header& header : m_headers) {
        if (equalsIgnoringCase(header.name, "Content-Encoding")) {
            encodings.push_back(header.value);
        }
    }
    const auto codecs = scan::parseContentEncoding(join(encodings, ","));
    if (!codecs || m_bytes.size() > inspect::maxScanBytes) {
        return false;
    }
    for (const scan::Codec codec : *codecs) {
        scan::Decompressed result =
            scan::decompress(codec, m_decoded ? *m_decoded : m_bytes, inspect::maxScanBytes);
        if (!result.whole()) {
            return false;
        }
        m_decoded = std::move(result.bytes);
    }
    return true;
}

std::vector<std::string> eventData(std::string_view stream) {
    std::vector<std::string> events;
    bool open = false;
    stream.remove_prefix(stream.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    while (!stream.empty()) {
        const std::string_view line = stream.substr(0, stream.find_first_of("\r\n"));
        stream.remove_prefix(line.size());
        stream.remove_prefix(stream.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, stream.size()));
        if (line.empty()) {
            open = false;
        } else if (line.starts_with("data:")) {
            (open ? events.back() += '\n' : events.emplace_back()) +=
                line.substr(line.starts_with("data: ") ? 6 : 5);
            open = true;
        }
    }
    return events;
}

} // namespace nodgate::policy
