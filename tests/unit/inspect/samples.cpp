#include "tests/unit/inspect/samples.h"

#include "core/base/digest.h"
#include "core/base/text.h"

#include <brotli/encode.h>
#include <zlib.h>
#include <zstd.h>

#include <map>
#include <random>

namespace nodgate::test {
namespace {

std::size_t pick(std::size_t count) {
    static std::mt19937 random(7);
    return random() % count;
}

std::string deflated(std::string_view bytes, int windowBits) {
    z_stream stream{};
    deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, windowBits, 8, Z_DEFAULT_STRATEGY);
    std::string in(bytes);
    std::string out(deflateBound(&stream, in.size()), '\0');
    stream.next_in = reinterpret_cast<Bytef*>(in.data());
    stream.avail_in = static_cast<uInt>(in.size());
    stream.next_out = reinterpret_cast<Bytef*>(out.data());
    stream.avail_out = static_cast<uInt>(out.size());
    deflate(&stream, Z_FINISH);
    out.resize(stream.total_out);
    deflateEnd(&stream);
    return out;
}

} // namespace

std::string fake(std::string_view form) {
    static const std::string lower = "abcdefghijklmnopqrstuvwxyz0123456789";
    static const std::string alnum = "ABCDEFGHIJKLMNOPQRSTUVWXYZ" + lower;
    static const std::map<char, std::string> classes{
        {'A', alnum}, {'W', alnum + "_-"},       {'B', alnum + "+/"}, {'U', alnum.substr(0, 26) + "234567"},
        {'l', lower}, {'h', "0123456789abcdef"}, {'d', "0123456789"}};
    std::string out;
    for (std::size_t open = 0; (open = form.find('<')) != std::string_view::npos;) {
        const std::size_t close = form.find('>', open);
        const std::string& alphabet = classes.at(form[open + 1]);
        out += form.substr(0, open);
        for (auto count = parseInteger(form.substr(open + 2, close - open - 2)).value(); count > 0; --count) {
            out += alphabet[pick(alphabet.size())];
        }
        form.remove_prefix(close + 1);
    }
    return out += form;
}

std::string randomBytes(std::size_t count) {
    std::string bytes(count, '\0');
    for (char& byte : bytes) {
        byte = static_cast<char>(pick(256));
    }
    return bytes;
}

std::string fakeCard(const std::string& prefix, std::size_t length) {
    const std::string digits = prefix + fake("<d" + std::to_string(length - prefix.size() - 1) + ">");
    int sum = 0;
    for (std::size_t at = 0; at < digits.size(); ++at) {
        const int value = (digits[digits.size() - 1 - at] - '0') * (at % 2 == 0 ? 2 : 1);
        sum += value > 9 ? value - 9 : value;
    }
    return digits + std::to_string((10 - sum % 10) % 10);
}

std::string fakePrivateKey() {
    const std::string label = "RSA PRIVATE KEY-----";
    return "-----BEGIN " + label + "\n" + broken(fake("<B404>=="), 64, "\n") + "\n-----END " + label;
}

std::string base64Url(std::string_view bytes) {
    return replaced(replaced(replaced(toBase64(bytes), "+", "-"), "/", "_"), "=", "");
}

std::string base32(std::string_view bytes) {
    std::string out;
    for (std::size_t first = 0; first < bytes.size() * 8; first += 5) {
        unsigned value = 0;
        for (std::size_t bit = first; bit < first + 5; ++bit) {
            value = value << 1 | (bit / 8 < bytes.size() ? bytes[bit / 8] >> (7 - bit % 8) & 1 : 0);
        }
        out += "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[value];
    }
    return out;
}

std::string eachByte(std::string_view bytes, const char* format) {
    std::string out;
    for (const unsigned char byte : bytes) {
        char piece[32];
        out.append(piece, std::snprintf(piece, sizeof piece, format, byte));
    }
    return out;
}

std::string shifted(std::string_view bytes, char32_t offset) {
    std::string out;
    for (const unsigned char byte : bytes) {
        appendUtf8(out, byte == ' ' || byte == '\n' ? byte : byte + offset);
    }
    return out;
}

std::string broken(std::string_view text, std::size_t every, std::string_view gap) {
    std::string out;
    for (std::size_t at = 0; at < text.size(); at += every) {
        out.append(at == 0 ? "" : gap).append(text.substr(at, every));
    }
    return out;
}

std::string compressed(scan::Codec codec, std::string_view bytes) {
    if (codec == scan::Codec::Gzip || codec == scan::Codec::Deflate) {
        return deflated(bytes, codec == scan::Codec::Gzip ? MAX_WBITS + 16 : MAX_WBITS);
    }
    std::size_t size = bytes.size() * 2 + 128;
    std::string out(size, '\0');
    if (codec == scan::Codec::Zstd) {
        size = ZSTD_compress(out.data(), size, bytes.data(), bytes.size(), 1);
    } else {
        BrotliEncoderCompress(4, 22, BROTLI_MODE_GENERIC, bytes.size(),
                              reinterpret_cast<const std::uint8_t*>(bytes.data()), &size,
                              reinterpret_cast<std::uint8_t*>(out.data()));
    }
    return out.substr(0, size);
}

std::string bareDeflate(std::string_view bytes) {
    return deflated(bytes, -MAX_WBITS);
}

std::string zipEntry(std::string_view bytes) {
    std::string header = "PK\x03\x04" + std::string(26, '\0');
    header[4] = 20; // version
    header[8] = 8;  // deflate
    header[26] = 5; // the name's length
    return header + "a.txt" + bareDeflate(bytes);
}

std::string filler(std::size_t size) {
    std::string out;
    while (out.size() < size) {
        out += "    total = add(total, item" + std::to_string(pick(1000)) + ");\n";
    }
    return out;
}

HttpRequest get(const std::string& url, std::vector<Header> headers) {
    return {"GET", Url::parse(url), std::move(headers), {}};
}

HttpRequest post(std::string body, std::vector<Header> headers) {
    return {"POST", Url::parse("https://api.test/upload"), std::move(headers), std::move(body)};
}

std::string multipart(const std::vector<std::pair<std::string, std::string>>& parts) {
    std::string out;
    for (const auto& [headers, content] : parts) {
        out.append("--edge\r\nContent-Disposition: form-data; name=\"part\"\r\n").append(headers);
        out.append("\r\n").append(content).append("\r\n");
    }
    return out + "--edge--\r\n";
}

std::string idsOf(const std::vector<Finding>& findings) {
    std::string ids;
    for (const Finding& finding : findings) {
        ids.append(ids.empty() ? "" : " ").append(finding.id);
    }
    return ids;
}

} // namespace nodgate::test
