#include "core/rpc/message.h"

namespace nodgate::rpc {
namespace {

constexpr std::size_t prefixBytes = 8;

void writeSize(char* at, std::size_t size) {
    for (int i = 0; i < 4; ++i) {
        at[i] = static_cast<char>(size >> (24 - 8 * i));
    }
}

std::size_t readSize(std::string_view bytes) {
    std::size_t size = 0;
    for (const char byte : bytes.substr(0, 4)) {
        size = size << 8 | static_cast<unsigned char>(byte);
    }
    return size;
}

Error oversized() {
    return refused("a message between nodgate's processes is past the size limit of " +
                   std::to_string(maxHeadBytes >> 20) + " MiB of JSON and " +
                   std::to_string(maxBodyBytes >> 20) + " MiB of data");
}

} // namespace

void encode(std::string& out, const Json& head, std::string_view body) {
    const std::size_t start = out.size();
    out.append(prefixBytes, '\0');
    head.dumpTo(out);
    const std::size_t headSize = out.size() - start - prefixBytes;
    if (headSize > maxHeadBytes || body.size() > maxBodyBytes) {
        out.resize(start);
        throw oversized();
    }
    writeSize(&out[start], headSize);
    writeSize(&out[start + 4], body.size());
    out.append(body);
}

void Decoder::feed(std::string_view bytes) {
    m_buffer.erase(0, m_start);
    m_start = 0;
    m_buffer.append(bytes);
}

std::optional<Message> Decoder::next() {
    const std::string_view rest = std::string_view(m_buffer).substr(m_start);
    if (rest.size() < prefixBytes) {
        if (rest.empty() && m_buffer.capacity() > (std::size_t{1} << 20)) {
            std::string().swap(m_buffer);
            m_start = 0;
        }
        return std::nullopt;
    }
    const std::size_t headSize = readSize(rest);
    const std::size_t bodySize = readSize(rest.substr(4));
    if (headSize > maxHeadBytes || bodySize > maxBodyBytes) {
        throw oversized();
    }
    if (rest.size() < prefixBytes + headSize + bodySize) {
        return std::nullopt;
    }
    m_start += prefixBytes + headSize + bodySize;
    return Message{Json::parse(rest.substr(prefixBytes, headSize)),
                   std::string(rest.substr(prefixBytes + headSize, bodySize))};
}

Json errorToJson(const std::exception& exception) {
    const Error error = asError(exception);
    return Json::object(
        {{"status", static_cast<int>(error.kind())}, {"message", error.what()}, {"remedy", error.remedy()}});
}

Error errorFromJson(const Json& error) {
    Error::Kind kind = Error::Kind::Refused;
    for (const Error::Kind known : {Error::Kind::BadInput, Error::Kind::CannotStart}) {
        if (error["status"].integer() == static_cast<int>(known)) {
            kind = known;
        }
    }
    return {kind, error["message"].str(), error["remedy"].str()};
}

} // namespace nodgate::rpc
