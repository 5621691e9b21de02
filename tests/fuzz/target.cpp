#include "tests/fuzz/target.h"

#include "core/base/text.h"

#include <zlib.h>
#include <zstd.h>

#include <random>

namespace nodgate::fuzz {

std::map<std::string, Target>& targets() {
    static std::map<std::string, Target> all;
    return all;
}

void expect(bool holds, std::source_location place) {
    if (!holds) {
        throw std::logic_error(place.file_name() + ":"s + std::to_string(place.line()) +
                               ": a property does not hold");
    }
}

Pieces Pieces::cut(Input input) {
    return {input, std::size_t{2} << std::hash<Input>()(input) % 6};
}

Pieces::Pieces(Input input, std::size_t longest) {
    std::minstd_rand random(std::hash<Input>()(input));
    const bool whole = longest == input.size();
    while (!input.empty()) {
        const Input piece = input.substr(0, whole ? longest : 1 + random() % longest);
        m_views.emplace_back(m_bytes.emplace_back(piece.begin(), piece.end()).data(), piece.size());
        input.remove_prefix(piece.size());
    }
}

Input takeLine(Input& input) {
    const Input line = input.substr(0, input.find('\n'));
    input.remove_prefix(std::min(line.size() + 1, input.size()));
    return line;
}

std::vector<Input> sections(Input input, Input separator) {
    std::vector<Input> all;
    for (std::size_t end = input.find(separator); end != Input::npos; end = input.find(separator)) {
        all.push_back(input.substr(0, end));
        input.remove_prefix(end + separator.size());
    }
    all.push_back(input);
    return all;
}

Json jsonOrNull(Input input) {
    return attempt([input] { return Json::parse(input); }).value_or(Json());
}

bool isUtf8(Input text) {
    while (!text.empty() && decodeUtf8(text).valid) {
        text.remove_prefix(decodeUtf8(text).length);
    }
    return text.empty();
}

bool isHarmless(Input text, Input allowed) {
    while (!text.empty()) {
        const CodePoint next = decodeUtf8(text);
        const bool control = next.value < 0x20 || (next.value >= 0x7F && next.value < 0xA0);
        if (!next.valid || (control && allowed.find(text.front()) == Input::npos)) {
            return false;
        }
        text.remove_prefix(next.length);
    }
    return true;
}

bool liesIn(Input part, Input whole) {
    return part.empty() ||
           (std::less_equal()(whole.begin(), part.begin()) && std::less_equal()(part.end(), whole.end()));
}

std::string deflated(Input bytes, int windowBits) {
    z_stream stream{};
    expect(deflateInit2(&stream, 1, Z_DEFLATED, windowBits, 1, Z_DEFAULT_STRATEGY) == Z_OK);
    std::string in(bytes);
    std::string out(deflateBound(&stream, in.size()) + 16, '\0');
    stream.next_in = reinterpret_cast<Bytef*>(in.data());
    stream.avail_in = static_cast<uInt>(in.size());
    stream.next_out = reinterpret_cast<Bytef*>(out.data());
    stream.avail_out = static_cast<uInt>(out.size());
    expect(deflate(&stream, Z_FINISH) == Z_STREAM_END);
    out.resize(stream.total_out);
    deflateEnd(&stream);
    return out;
}

std::string zstdPacked(Input bytes) {
    std::string out(ZSTD_compressBound(bytes.size()), '\0');
    out.resize(ZSTD_compress(out.data(), out.size(), bytes.data(), bytes.size(), 1));
    return out;
}

void putFile(const fs::path& path, Input bytes) {
    fs::remove(path);
    writeFile(path, bytes);
}

fs::path freshFolder(const std::string& name) {
    fs::remove_all(name);
    fs::create_directory(name);
    return fs::absolute(name);
}

} // namespace nodgate::fuzz
