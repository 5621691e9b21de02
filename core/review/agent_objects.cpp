#include "core/review/agent_objects.h"

#include "core/base/error.h"

#include <unistd.h>
#include <zlib.h>

#include <memory>

// gitformat-pack(5) describes the index, the entries and the deltas.

namespace nodgate::review {
namespace {

/// Git itself makes no longer chain.
constexpr std::size_t maxDeltaChain = 4095;
constexpr std::size_t maxObjectHeader = 32;

Error damagedObject() {
    return refused("an object in the agent's repository is damaged");
}

Error oversizedObject() {
    return refused("they hold a file larger than the limit of " + inMebibytes(maxFileBytes));
}

Fd openRegular(const Folder& folder, const std::string& name) {
    Fd file = folder.openFile(name);
    FileStatus status{};
    return file && ::fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode) ? std::move(file) : Fd();
}

/// Fewer bytes at the end of the file.
std::string readAt(const Fd& file, std::uint64_t offset, std::size_t size) {
    std::string bytes(size, '\0');
    bytes.resize(std::max<ssize_t>(::pread(file.get(), bytes.data(), size, static_cast<off_t>(offset)), 0));
    return bytes;
}

std::optional<std::uint64_t> findInIndex(const Fd& index, const Oid& id) {
    constexpr std::size_t fanOut = 8;
    constexpr std::size_t names = fanOut + 256 * 4;
    const std::string head = readAt(index, 0, names);
    if (head.size() < names || !head.starts_with("\377tOc") || readNumber(head, 4, 4) != 2) {
        return std::nullopt;
    }
    const auto number = [&index](std::uint64_t offset, std::size_t width) {
        return readNumber(readAt(index, offset, width), 0, width);
    };
    const std::uint64_t count = readNumber(head, names - 4, 4);
    const std::size_t first = id.raw.id[0];
    std::uint64_t low = first == 0 ? 0 : readNumber(head, fanOut + (first - 1) * 4, 4);
    for (std::uint64_t high = readNumber(head, fanOut + first * 4, 4); low < high;) {
        const std::uint64_t middle = (low + high) / 2;
        const std::string name = readAt(index, names + middle * Oid::size, Oid::size);
        if (name == id.bytes()) {
            const std::uint64_t offsets = names + count * (Oid::size + 4);
            const std::uint64_t near = number(offsets + middle * 4, 4);
            return near >> 31 == 0 ? near : number(offsets + count * 4 + (near & 0x7FFF'FFFF) * 8, 8);
        }
        if (name < id.bytes()) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return std::nullopt;
}

unsigned takeByte(std::string_view& bytes) {
    const auto byte = static_cast<unsigned char>(bytes.at(0));
    bytes.remove_prefix(1);
    return byte;
}

void skipSize(std::string_view& bytes) {
    while (takeByte(bytes) >= 0x80) {
    }
}

/// A number of which only the bytes that `present` has a bit for are stored.
std::size_t takeSparseNumber(std::string_view& bytes, unsigned present) {
    std::size_t value = 0;
    for (unsigned shift = 0; present != 0; present >>= 1, shift += 8) {
        value |= (present & 1) != 0 ? std::size_t{takeByte(bytes)} << shift : 0;
    }
    return value;
}

/// The sizes that a delta states go unread: the hash of the result is the check.
std::string applyDelta(std::string_view base, std::string_view delta) {
    skipSize(delta);
    skipSize(delta);
    std::string result;
    while (!delta.empty()) {
        if (const unsigned command = takeByte(delta); command < 0x80) {
            result += delta.substr(0, command);
            delta = delta.substr(command);
        } else {
            const std::size_t offset = takeSparseNumber(delta, command & 0xF);
            const std::size_t size = takeSparseNumber(delta, command >> 4 & 7);
            result += base.substr(offset, size == 0 ? 0x10000 : size);
        }
        if (result.size() > maxFileBytes) {
            throw oversizedObject();
        }
    }
    return result;
}

} // namespace

std::string AgentObjects::read(const Oid& id, git_object_t type) {
    std::optional<std::string> content;
    try {
        content = readLoose(id);
        content = content ? std::move(content) : readPacked(id);
    } catch (const std::out_of_range&) {
        throw damagedObject();
    }
    if (!content) {
        throw refused("the agent's repository lacks the object " + id.hex());
    }
    if (Oid::of(type, *content) != id) {
        throw damagedObject();
    }
    return std::move(*content);
}

std::optional<std::string> AgentObjects::readLoose(const Oid& id) {
    const std::optional<Folder> folder = m_folder.open(id.hex().substr(0, 2));
    const Fd file = folder ? openRegular(*folder, id.hex().substr(2)) : Fd();
    if (!file) {
        return std::nullopt;
    }
    std::string bytes = inflateAt(file, 0);
    return std::move(bytes.erase(0, bytes.find('\0') + 1));
}

std::optional<std::string> AgentObjects::readPacked(const Oid& id) {
    const std::optional<Folder> folder = m_folder.open("pack");
    std::size_t packs = 0;
    for (const std::string& name : folder ? folder->names() : std::vector<std::string>()) {
        spend(name.size());
        if (!name.ends_with(".idx") || ++packs > maxAgentPacks) {
            continue;
        }
        const Fd index = openRegular(*folder, name);
        if (const std::optional<std::uint64_t> offset = findInIndex(index, id)) {
            if (const Fd pack = openRegular(*folder, name.substr(0, name.size() - 3) + "pack")) {
                return unpack(index, pack, *offset);
            }
        }
    }
    return std::nullopt;
}

std::string AgentObjects::unpack(const Fd& index, const Fd& pack, std::uint64_t offset) {
    std::vector<std::string> chain; // Deltas, and last the whole object that they start from.
    for (std::optional<std::uint64_t> next = offset; next;) {
        offset = *std::exchange(next, std::nullopt);
        const std::string head = readAt(pack, offset, 64);
        std::string_view rest = head;
        const auto type = static_cast<git_object_t>(readNumber(rest, 0, 1) >> 4 & 7);
        skipSize(rest);
        if (type == GIT_OBJECT_OFS_DELTA) {
            next = offset - takeOffsetNumber(rest);
        } else if (type == GIT_OBJECT_REF_DELTA) {
            next = findInIndex(index, Oid::fromBytes(rest));
            rest = rest.substr(Oid::size);
        }
        if (chain.size() > maxDeltaChain) {
            throw damagedObject();
        }
        chain.push_back(inflateAt(pack, offset + head.size() - rest.size()));
    }
    std::string content = std::move(chain.back());
    for (chain.pop_back(); !chain.empty(); chain.pop_back()) {
        content = applyDelta(content, chain.back());
        spend(content.size());
    }
    return content;
}

std::string AgentObjects::inflateAt(const Fd& file, std::uint64_t offset) {
    z_stream stream{};
    if (inflateInit(&stream) != Z_OK) {
        throw refused("cannot unpack an object: out of memory");
    }
    const std::unique_ptr<z_stream, int (*)(z_stream*)> cleanUp(&stream, inflateEnd);
    std::string content;
    std::string input;
    std::array<char, 16384> output; // Filled by inflate().
    for (int result = Z_OK; result != Z_STREAM_END;) {
        if (stream.avail_in == 0) {
            input = readAt(file, offset + stream.total_in, 8192);
            stream.next_in = reinterpret_cast<Bytef*>(input.data());
            stream.avail_in = static_cast<uInt>(input.size());
        }
        stream.next_out = reinterpret_cast<Bytef*>(output.data());
        stream.avail_out = output.size();
        const std::size_t available = stream.avail_in;
        if (result = inflate(&stream, Z_NO_FLUSH); result != Z_OK && result != Z_STREAM_END) {
            throw damagedObject();
        }
        const std::size_t made = output.size() - stream.avail_out;
        spend(std::max(made, available - stream.avail_in));
        if (content.append(output.data(), made).size() > maxFileBytes + maxObjectHeader) {
            throw oversizedObject();
        }
    }
    return content;
}

void AgentObjects::spend(std::size_t bytes) {
    if (m_spent += bytes; m_spent > maxUnpackedBytes) {
        throw refused("they are larger than the limit of " + inMebibytes(maxUnpackedBytes));
    }
}

} // namespace nodgate::review
