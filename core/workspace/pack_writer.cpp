#include "core/workspace/pack_writer.h"

#include "core/base/error.h"
#include "core/workspace/limits.h"

#include <fcntl.h>
#include <openssl/evp.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>

namespace nodgate::workspace {
namespace {

class Sha1 {
public:
    Sha1() { require(m_context && EVP_DigestInit_ex(m_context.get(), EVP_sha1(), nullptr) == 1); }

    Sha1& update(std::string_view bytes) {
        require(EVP_DigestUpdate(m_context.get(), bytes.data(), bytes.size()) == 1);
        return *this;
    }
    std::string finish() {
        Oid digest;
        require(EVP_DigestFinal_ex(m_context.get(), digest.raw.id, nullptr) == 1);
        return std::string(digest.bytes());
    }

private:
    static void require(bool worked) {
        if (!worked) {
            throw refused("OpenSSL cannot compute SHA-1, which git's packs need");
        }
    }

    std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> m_context{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

std::string packHeader(std::size_t objects) {
    std::string header = "PACK";
    appendNumber(header, 2, 4);
    appendNumber(header, objects, 4);
    return header;
}

std::string packEntry(git_object_t type, std::string_view content) {
    std::string entry(1, static_cast<char>(static_cast<unsigned>(type) << 4 | (content.size() & 0xF)));
    for (std::size_t rest = content.size() >> 4; rest != 0; rest >>= 7) {
        entry.back() = static_cast<char>(entry.back() | 0x80);
        entry += static_cast<char>(rest & 0x7F);
    }
    const std::size_t header = entry.size();
    uLongf size = compressBound(content.size());
    entry.resize(header + size);
    if (compress2(reinterpret_cast<Bytef*>(&entry[header]), &size,
                  reinterpret_cast<const Bytef*>(content.data()), content.size(), Z_BEST_SPEED) != Z_OK) {
        throw refused("cannot compress an object: out of memory");
    }
    entry.resize(header + size);
    return entry;
}

/// Reads from the file's position to its end.
std::string digestOfRest(const Fd& file, Sha1& digest) {
    std::string chunk(64 << 10, '\0');
    while (const ssize_t count = ::read(file.get(), chunk.data(), chunk.size())) {
        if (count < 0) {
            throw systemError("cannot read a new pack");
        }
        digest.update({chunk.data(), static_cast<std::size_t>(count)});
    }
    return digest.finish();
}

} // namespace

std::uint32_t entryChecksum(std::string_view entry) {
    return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(entry.data()), entry.size()));
}

PackWriter::PackWriter(const fs::path& objectFolder)
    : m_draft(objectFolder / "pack" / "draft"),
      m_file(::open(m_draft.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0444)) {
    if (!m_file) {
        throw systemError("cannot write " + m_draft.string());
    }
    m_pending = packHeader(0);
    m_size = m_pending.size();
}

Oid PackWriter::add(git_object_t type, std::string_view content) {
    const Oid id = Oid::of(type, content);
    add(id, type, content);
    return id;
}

void PackWriter::add(const Oid& id, git_object_t type, std::string_view content) {
    if (!has(id)) {
        addEntry(id, packEntry(type, content));
    }
}

void PackWriter::addEntry(const Oid& id, std::string_view entry) {
    m_places.emplace(id, Place{m_size, entryChecksum(entry)});
    m_size += entry.size();
    m_pending += entry;
    if (m_pending.size() >= mebibyte) {
        flush();
    }
}

ObjectSink PackWriter::sink() {
    return [this](git_object_t type, std::string_view content) { return add(type, content); };
}

void PackWriter::flush() {
    writeAll(m_file.get(), m_pending);
    m_pending.clear();
}

void PackWriter::finish() {
    flush();
    const std::string header = packHeader(m_places.size());
    if (::lseek(m_file.get(), 0, SEEK_SET) != 0) {
        throw systemError("cannot write " + m_draft.string());
    }
    writeAll(m_file.get(), header);
    const std::string digest = digestOfRest(m_file, Sha1().update(header));
    writeAll(m_file.get(), digest);

    const std::string name = m_draft.parent_path() / ("pack-" + Oid::fromBytes(digest).hex());
    fs::rename(m_draft, name + ".pack");
    writeFile(name + ".idx", index(digest), 0444);
}

std::string PackWriter::index(std::string_view packDigest) const {
    std::vector<std::pair<Oid, Place>> sorted(m_places.begin(), m_places.end());
    std::ranges::sort(sorted, {}, [](const auto& item) { return item.first.bytes(); });

    constexpr std::uint64_t farFlag = 0x8000'0000;
    std::array<std::size_t, 256> byFirstByte{};
    std::string names, checksums, offsets, farOffsets;
    for (const auto& [id, place] : sorted) {
        ++byFirstByte[id.raw.id[0]];
        names += id.bytes();
        appendNumber(checksums, place.checksum, 4);
        appendNumber(offsets, place.offset < farFlag ? place.offset : farFlag | farOffsets.size() / 8, 4);
        if (place.offset >= farFlag) {
            appendNumber(farOffsets, place.offset, 8);
        }
    }
    std::string bytes = "\377tOc";
    appendNumber(bytes, 2, 4);
    std::size_t total = 0;
    for (const std::size_t count : byFirstByte) {
        appendNumber(bytes, total += count, 4);
    }
    bytes.append(names).append(checksums).append(offsets).append(farOffsets).append(packDigest);
    return bytes + Sha1().update(bytes).finish();
}

} // namespace nodgate::workspace
