#include "core/bundle/zip_writer.h"

#include "core/base/clock.h"
#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/bundle/format.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

namespace nodgate::bundle {

ZipWriter::ZipWriter(const fs::path& target)
    : m_target(fs::absolute(target)),
      m_draft(m_target.parent_path() / (".nodgate-" + randomHex(8) + ".part")),
      m_archive(archive_write_new(), archive_write_free) {
    // Renaming over a device or a link would replace it rather than write to it.
    std::error_code unknown;
    if (const auto status = fs::symlink_status(m_target, unknown);
        fs::exists(status) && !fs::is_regular_file(status)) {
        throw badInput("cannot write " + m_target.string() + ": it is a folder, a link or a device",
                       "Name an ordinary file, such as evidence.zip.");
    }
    m_file.reset(::open(m_draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!m_file) {
        const Error error = systemError("cannot write " + m_target.string());
        throw badInput(error.what(), error.remedy());
    }
}

ZipWriter::~ZipWriter() {
    if (!m_draft.empty()) {
        ::unlink(m_draft.c_str());
    }
}

void ZipWriter::beginEntry(const std::string& name) {
    if (m_entries++ == 0) {
        check(archive_write_set_format_zip(m_archive.get()) == ARCHIVE_OK &&
              archive_write_set_options(m_archive.get(), "compression-level=3") == ARCHIVE_OK &&
              archive_write_set_bytes_in_last_block(m_archive.get(), 1) == ARCHIVE_OK &&
              archive_write_open_fd(m_archive.get(), m_file.get()) == ARCHIVE_OK);
    }
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                         archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    archive_entry_set_mtime(entry.get(), nowMs() / 1000, 0);
    check(archive_write_header(m_archive.get(), entry.get()) == ARCHIVE_OK);
}

void ZipWriter::write(std::string_view bytes) {
    m_bytes += bytes.size();
    if (m_bytes > maxUnpackedBytes || m_entries > maxEntries) {
        throw refused("the run's evidence is past a bundle's limit of 8 GiB in 4096 files",
                      "Read it with `nodgate events` and `nodgate transcript`.");
    }
    check(bytes.empty() ||
          archive_write_data(m_archive.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
}

void ZipWriter::commit() {
    check(archive_write_close(m_archive.get()) == ARCHIVE_OK);
    if (::fsync(m_file.get()) != 0 || ::rename(m_draft.c_str(), m_target.c_str()) != 0) {
        throw systemError("cannot write " + m_target.string());
    }
    m_draft.clear();
}

void ZipWriter::check(bool succeeded) const {
    if (!succeeded) {
        const int code = archive_errno(m_archive.get());
        const std::string action = "cannot write " + m_target.string();
        errno = code > 0 ? code : EIO;
        throw systemError(action);
    }
}

} // namespace nodgate::bundle
