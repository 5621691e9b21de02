#include "core/bundle/zip_reader.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#include <memory>

namespace nodgate::bundle {
namespace {

constexpr std::uint64_t zipPieceBytes = 65536;

Error unreadableZip(const fs::path& path) {
    const Error error = systemError("cannot read " + path.string());
    return badInput(error.what(), error.remedy());
}

} // namespace

ZipReader::ZipReader(const fs::path& file)
    : m_path(file), m_file(::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK)) {
    struct stat status {};
    if (!m_file || ::fstat(m_file.get(), &status) != 0) {
        throw unreadableZip(file);
    }
    if (!S_ISREG(status.st_mode)) {
        throw badInput(file.string() + " is not an ordinary file",
                       "Name the zip that `nodgate export` wrote.");
    }
    m_size = static_cast<std::uint64_t>(status.st_size);
    const Directory directory = findDirectory();
    readDirectory(directory);
    checkLayout(directory.offset);
}

void ZipReader::read(const Entry& entry, const Sink& sink) const {
    std::uint64_t size = 0;
    uLong crc = 0;
    const Sink counted = [&](std::string_view bytes) {
        size += bytes.size();
        if (size > entry.size) {
            throw refused(entry.name + " unpacks to more than the zip declares");
        }
        crc = crc32_z(crc, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
        sink(bytes);
    };
    if (entry.method == Z_DEFLATED) {
        inflateEntry(entry, counted);
    } else {
        readPacked(entry, counted);
    }
    if (size != entry.size || crc != entry.crc) {
        throw refused(entry.name + " does not match its size and checksum in the zip");
    }
}

void ZipReader::readPacked(const Entry& entry, const Sink& sink) const {
    for (std::uint64_t done = 0; done < entry.packedSize; done += zipPieceBytes) {
        sink(bytesAt(entry.dataOffset + done, std::min(zipPieceBytes, entry.packedSize - done)));
    }
}

void ZipReader::inflateEntry(const Entry& entry, const Sink& sink) const {
    z_stream stream{};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) {
        throw std::bad_alloc();
    }
    const std::unique_ptr<z_stream, int (*)(z_stream*)> cleanUp(&stream, inflateEnd);
    const auto damaged = [&entry] { return refused("the compressed data of " + entry.name + " is damaged"); };
    std::string buffer(zipPieceBytes, '\0');
    int status = Z_OK;
    readPacked(entry, [&](std::string_view packed) {
        stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
        stream.avail_in = static_cast<uInt>(packed.size());
        do {
            stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
            stream.avail_out = static_cast<uInt>(buffer.size());
            status = inflate(&stream, Z_NO_FLUSH);
            if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
                throw damaged();
            }
            sink({buffer.data(), buffer.size() - stream.avail_out});
        } while (stream.avail_out == 0 && status != Z_STREAM_END);
    });
    // Bytes after the end of the stream could hold an entry that only a streaming reader finds.
    if (status != Z_STREAM_END || stream.total_in != entry.packedSize) {
        throw damaged();
    }
}

std::string ZipReader::bytesAt(std::uint64_t offset, std::uint64_t size) const {
    if (offset > m_size || size > m_size - offset) {
        throw refused("the zip points past its own end");
    }
    std::string bytes(size, '\0');
    for (std::uint64_t done = 0; done < size;) {
        const ssize_t count = TEMP_FAILURE_RETRY(
            ::pread(m_file.get(), &bytes[done], size - done, static_cast<off_t>(offset + done)));
        if (count < 0) {
            throw unreadableZip(m_path);
        }
        if (count == 0) {
            throw refused("the zip was cut short while it was read");
        }
        done += static_cast<std::uint64_t>(count);
    }
    return bytes;
}

} // namespace nodgate::bundle
