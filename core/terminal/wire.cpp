#include "core/terminal/wire.h"

namespace nodgate::terminal::wire {

Error malformed(const std::string& what) {
    return badInput("malformed terminal frame: " + what,
                    "Open the run's terminal again; `nodgate transcript` has all of its output.");
}

void putBytes(std::string& out, std::string_view bytes) {
    putNumber(out, bytes.size());
    out += bytes;
}

std::uint64_t takeNumber(std::string_view& in, std::uint64_t most) {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 63 && !in.empty(); shift += 7) {
        const auto byte = static_cast<unsigned char>(in.front());
        in.remove_prefix(1);
        value |= std::uint64_t{byte & 0x7FU} << shift;
        if (value > most) {
            throw malformed("a number is too large");
        }
        if (byte < 0x80) {
            return value;
        }
    }
    throw malformed("a number does not end");
}

int takeInt(std::string_view& in, int least, int most) {
    const auto value = static_cast<int>(takeNumber(in, most));
    if (value < least) {
        throw malformed("a number is too small");
    }
    return value;
}

std::string_view takeBytes(std::string_view& in) {
    const std::size_t size = takeNumber(in, UINT32_MAX);
    if (size > in.size()) {
        throw malformed("it is cut short");
    }
    const std::string_view bytes = in.substr(0, size);
    in.remove_prefix(size);
    return bytes;
}

} // namespace nodgate::terminal::wire
