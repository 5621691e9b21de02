// The half of ZipReader that reads a zip's records. Offsets are those of PKWARE's APPNOTE, section 4.3.
#include "core/base/error.h"
#include "core/bundle/zip_reader.h"

#include <sys/stat.h>

#include <algorithm>
#include <vector>

namespace nodgate::bundle {
namespace {

using Entry = ZipReader::Entry;

constexpr std::uint64_t localHeaderSize = 30;
constexpr std::uint64_t centralHeaderSize = 46;
constexpr std::uint64_t endRecordSize = 22;
constexpr std::uint64_t zip64EndRecordSize = 56;
constexpr std::uint64_t zip64LocatorSize = 20;
constexpr std::uint64_t maxNameBytes = 255;

constexpr std::uint64_t seeZip64 = 0xFFFFFFFF;
constexpr std::uint64_t sizesFollowData = 0x0008;
constexpr std::uint64_t harmlessFlags = 0x0006 | sizesFollowData | 0x0800; // Deflate level, UTF-8 names.
constexpr std::uint64_t zip64Extra = 0x0001;
constexpr std::uint64_t otherNameExtra = 0x7075;
constexpr std::uint64_t otherTypeExtra = 0x6C78;

/// The little-endian number of `width` bytes at `offset`.
std::uint64_t field(std::string_view record, std::size_t offset, std::size_t width) {
    if (offset + width > record.size()) {
        throw refused("a record of the zip is cut short");
    }
    std::uint64_t value = 0;
    while (width-- > 0) {
        value = value << 8 | static_cast<unsigned char>(record[offset + width]);
    }
    return value;
}

void requireOfZip(bool condition, const std::string& problem) {
    if (!condition) {
        throw refused(problem);
    }
}

/// Takes large sizes from the extra fields, and refuses those that would give the entry another
/// name or type in some tools.
void applyExtras(Entry& entry, std::string_view extras) {
    while (!extras.empty()) {
        const std::uint64_t id = field(extras, 0, 2);
        const std::uint64_t size = field(extras, 2, 2);
        const std::string_view data = extras.substr(4, size);
        requireOfZip(data.size() == size && id != otherTypeExtra &&
                         (id != otherNameExtra || (size > 5 && data.substr(5) == entry.name)),
                     entry.name + " has an extra field that is damaged or changes its meaning");
        std::size_t at = 0;
        for (std::uint64_t* value : {&entry.size, &entry.packedSize, &entry.headerOffset}) {
            if (id == zip64Extra && *value == seeZip64) {
                *value = field(data, at, 8);
                at += 8;
            }
        }
        extras.remove_prefix(4 + size);
    }
}

/// Reads the run of fields that both kinds of header have, from the flags on.
Entry commonFields(std::string_view fields) {
    return {.flags = field(fields, 0, 2),
            .method = field(fields, 2, 2),
            .crc = field(fields, 8, 4),
            .packedSize = field(fields, 12, 4),
            .size = field(fields, 16, 4)};
}

void checkKind(const Entry& entry, std::uint64_t attributes) {
    requireOfZip((entry.flags & ~harmlessFlags) == 0 && (entry.method == 0 || entry.method == 8),
                 entry.name + " is encrypted, or neither stored nor deflated");
    const bool folder = entry.name.ends_with('/');
    const std::uint64_t unixType = attributes >> 16 & S_IFMT;
    const std::uint64_t dosType = attributes & 0x18; // Folder or volume label.
    requireOfZip((unixType == 0 || unixType == (folder ? S_IFDIR : S_IFREG)) && (folder || dosType == 0),
                 entry.name + " is not an ordinary file");
}

/// The record that repeats checksum and sizes after the data has two optional features.
bool isDescriptorOf(std::string_view record, const Entry& entry) {
    if (record.size() % 8 == 0 && record.starts_with("PK\7\10")) {
        record.remove_prefix(4);
    }
    const std::size_t width = record.size() == 20 ? 8 : 4;
    return record.size() == 4 + 2 * width && field(record, 0, 4) == entry.crc &&
           field(record, 4, width) == entry.packedSize && field(record, 4 + width, width) == entry.size;
}

} // namespace

ZipReader::Directory ZipReader::findDirectory() const {
    std::uint64_t end = m_size - std::min(m_size, endRecordSize);
    const std::string record = bytesAt(end, m_size - end);
    requireOfZip(record.size() == endRecordSize && record.starts_with("PK\5\6") && field(record, 20, 2) == 0,
                 "the file is not a zip, or was cut short or added to");
    Directory directory{field(record, 10, 2), field(record, 12, 4), field(record, 16, 4)};
    bool sound = field(record, 4, 4) == 0 && field(record, 8, 2) == directory.count;

    constexpr std::uint64_t zip64Size = zip64EndRecordSize + zip64LocatorSize;
    if (end >= zip64Size && bytesAt(end - zip64LocatorSize, 4) == "PK\6\7") {
        end -= zip64Size;
        const std::string wide = bytesAt(end, zip64Size);
        const Directory large{field(wide, 32, 8), field(wide, 40, 8), field(wide, 48, 8)};
        sound = sound && wide.starts_with("PK\6\6") && field(wide, 16, 8) == 0 &&
                field(wide, 24, 8) == large.count && field(wide, zip64EndRecordSize + 8, 8) == end &&
                (directory.count == large.count || directory.count == 0xFFFF) &&
                (directory.size == large.size || directory.size == seeZip64) &&
                (directory.offset == large.offset || directory.offset == seeZip64);
        directory = large;
    }
    requireOfZip(sound && directory.offset <= end && directory.size == end - directory.offset,
                 "the zip's end record does not match its central directory");
    requireOfZip(directory.count <= maxEntries,
                 "the zip has more than the limit of " + std::to_string(maxEntries) + " entries");
    return directory;
}

void ZipReader::readDirectory(const Directory& directory) {
    const std::string damaged = "the zip's central directory is damaged";
    std::uint64_t at = directory.offset;
    std::uint64_t unpacked = 0;
    for (std::uint64_t index = 0; index < directory.count; ++index) {
        const std::string header = bytesAt(at, centralHeaderSize);
        const std::uint64_t nameSize = field(header, 28, 2);
        const std::uint64_t extrasSize = field(header, 30, 2);
        requireOfZip(header.starts_with("PK\1\2") && field(header, 34, 2) == 0, damaged);
        requireOfZip(nameSize <= maxNameBytes, "an entry's name is past the limit of 255 bytes");
        Entry entry = commonFields(header.substr(8));
        entry.name = bytesAt(at + centralHeaderSize, nameSize);
        entry.headerOffset = field(header, 42, 4);
        applyExtras(entry, bytesAt(at + centralHeaderSize + nameSize, extrasSize));
        checkKind(entry, field(header, 38, 4));
        requireOfZip(entry.size <= maxUnpackedBytes - unpacked,
                     "the zip unpacks to more than the limit of 8 GiB");
        requireOfZip(m_entries.emplace(entry.name, entry).second, entry.name + " is in the zip twice");
        unpacked += entry.size;
        at += centralHeaderSize + nameSize + extrasSize + field(header, 32, 2);
    }
    requireOfZip(at == directory.offset + directory.size, damaged);
}

void ZipReader::checkLayout(std::uint64_t directoryOffset) {
    std::vector<Entry*> backwards;
    backwards.reserve(m_entries.size());
    for (auto& [name, entry] : m_entries) {
        backwards.push_back(&entry);
    }
    std::ranges::sort(backwards, std::greater(), &Entry::headerOffset);
    std::uint64_t end = directoryOffset;
    for (Entry* entry : backwards) {
        checkLocalHeader(*entry, end);
        end = entry->headerOffset;
    }
    requireOfZip(end == 0, "the zip begins with bytes that its central directory does not list");
}

/// The entry must fill the zip exactly up to `end`.
void ZipReader::checkLocalHeader(Entry& entry, std::uint64_t end) const {
    const std::string disagrees = "the zip's local header and central directory disagree about " + entry.name;
    const std::string header = bytesAt(entry.headerOffset, localHeaderSize);
    requireOfZip(header.starts_with("PK\3\4"), disagrees);
    Entry local = commonFields(header.substr(6));
    local.name = bytesAt(entry.headerOffset + localHeaderSize, field(header, 26, 2));
    const std::uint64_t extrasOffset = entry.headerOffset + localHeaderSize + local.name.size();
    requireOfZip(local.name == entry.name && local.flags == entry.flags && local.method == entry.method,
                 disagrees);
    applyExtras(local, bytesAt(extrasOffset, field(header, 28, 2)));

    const bool deferred = (entry.flags & sizesFollowData) != 0;
    for (const auto member : {&Entry::crc, &Entry::packedSize, &Entry::size}) {
        requireOfZip(local.*member == entry.*member || (deferred && local.*member == 0), disagrees);
    }
    entry.dataOffset = extrasOffset + field(header, 28, 2);
    requireOfZip(entry.dataOffset <= end && entry.packedSize <= end - entry.dataOffset,
                 entry.name + " overlaps what follows it in the zip");
    const std::uint64_t rest = end - entry.dataOffset - entry.packedSize;
    constexpr std::uint64_t longestDescriptor = 24;
    requireOfZip(rest <= (deferred ? longestDescriptor : 0),
                 "the zip has bytes after " + entry.name + " that its central directory does not list");
    requireOfZip(!deferred || isDescriptorOf(bytesAt(end - rest, rest), entry), disagrees);
}

} // namespace nodgate::bundle
