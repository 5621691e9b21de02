#pragma once

#include "core/base/fd.h"
#include "core/base/files.h"

#include <memory>

struct archive;

namespace nodgate::bundle {

/// Streams a zip into a draft beside its target, which only commit() touches.
class ZipWriter {
public:
    explicit ZipWriter(const fs::path& target);
    ~ZipWriter();

    void beginEntry(const std::string& name);
    void write(std::string_view bytes);
    void commit();

private:
    void check(bool succeeded) const;

    fs::path m_target;
    fs::path m_draft;
    Fd m_file;
    std::unique_ptr<archive, int (*)(archive*)> m_archive;
    std::uint64_t m_entries = 0;
    std::uint64_t m_bytes = 0;
};

} // namespace nodgate::bundle
