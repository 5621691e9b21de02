#include "core/inspect/body.h"

#include "core/base/text.h"
#include "core/inspect/inspect.h"
#include "core/scan/compression.h"

namespace nodgate::inspect {
namespace {

std::string faultOf(const scan::Decompressed& result, scan::Codec codec) {
    const std::string name(scan::codecName(codec));
    switch (result.status) {
    case scan::Decompressor::Status::Done:
        return {};
    case scan::Decompressor::Status::More:
        return "its " + name + " data is cut short";
    case scan::Decompressor::Status::TooLarge:
        return "it decompresses to more than the limit";
    case scan::Decompressor::Status::Corrupt:
        break;
    }
    return "its " + name + " data is broken";
}

/// Takes a line off `text`, and returns it without its line end.
std::string_view takeLine(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    return line.substr(0, line.size() - (line.ends_with('\r') ? 1 : 0));
}

FormPart readPart(std::string_view text) {
    FormPart part;
    takeLine(text);
    for (std::string_view line; part.headers.size() < 64 && !(line = takeLine(text)).empty();) {
        const std::size_t colon = std::min(line.find(':'), line.size() - 1);
        part.headers.push_back(
            {std::string(trimmed(line.substr(0, colon))), std::string(trimmed(line.substr(colon + 1)))});
    }
    part.name = headerValues(part.headers, "content-disposition");
    part.content = text.substr(0, text.size() - (text.ends_with('\r') ? 1 : 0));
    return part;
}

} // namespace

Body::Body(const std::vector<Header>& headers, std::string_view bytes) : m_bytes(bytes) {
    if (bytes.empty() || bytes.size() > maxScanBytes) {
        return;
    }
    auto codecs = scan::parseContentEncoding(headerValues(headers, "content-encoding"));
    if (!codecs) {
        m_problem = "its Content-Encoding is not gzip, deflate, br or zstd";
        return;
    }
    // The magic number of zlib is too short to hold against a body that turns out not to be zlib.
    if (const auto sniffed = scan::sniffCodec(bytes);
        codecs->empty() && sniffed && sniffed != scan::Codec::Deflate) {
        codecs->push_back(*sniffed);
    }
    for (const scan::Codec codec : *codecs) {
        scan::Decompressed result =
            scan::decompress(codec, text(), scan::inflationLimit(bytes.size(), maxScanBytes));
        m_problem = faultOf(result, codec);
        m_decoded = std::move(result.bytes);
        if (!m_problem.empty()) {
            break;
        }
    }
}

std::vector<FormPart> formParts(std::string_view text) {
    constexpr std::size_t longestPreamble = 1024;
    constexpr std::size_t longestBoundary = 74;
    const std::size_t first = text.starts_with("--") ? 0 : text.substr(0, longestPreamble).find("\n--") + 1;
    std::string_view rest = text.substr(first);
    const std::string_view boundary = rest.starts_with("--") ? takeLine(rest) : std::string_view();
    std::vector<FormPart> parts;
    if (boundary.size() < 3 || boundary.size() > longestBoundary ||
        toLower(rest.substr(0, 8)) != "content-") {
        return parts;
    }
    const std::string delimiter = "\n" + std::string(boundary);
    for (text.remove_prefix(first + boundary.size()); !text.empty() && parts.size() <= maxFields;) {
        const std::size_t end = std::min(text.find(delimiter), text.size());
        parts.push_back(readPart(text.substr(0, end)));
        text.remove_prefix(std::min(text.size(), end + delimiter.size()));
    }
    return parts;
}

std::string headerValues(const std::vector<Header>& headers, std::string_view name) {
    std::string values;
    for (const Header& header : headers) {
        if (equalsIgnoringCase(header.name, name)) {
            values.append(values.empty() ? "" : ",").append(header.value);
        }
    }
    return values;
}

void addBodyFields(std::vector<Field>& fields, std::string_view text) {
    const std::vector<FormPart> parts = formParts(text);
    for (const FormPart& part : parts) {
        addField(fields, part.name, part.content);
    }
    if (parts.empty()) {
        addTextFields(fields, text);
    }
}

} // namespace nodgate::inspect
