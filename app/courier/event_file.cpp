// OCSF events, appended to a file.

#include "app/courier/destination.h"
#include "core/base/fd.h"
#include "core/telemetry/ocsf.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace nodgate::courier {
namespace {

class EventFile final : public Destination {
public:
    /// It opens the file now, so that the confined process needs no right to its folder.
    explicit EventFile(const Json& settings)
        : m_path(settings["file"].str()),
          m_file(::open(m_path.c_str(),
                        O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK |
                            (settings["replace"].boolean() ? O_TRUNC : 0),
                        0600)) {
        if (!m_file || ::fstat(m_file.get(), &m_opened) != 0) {
            throw systemError("cannot write " + m_path);
        }
        if (!S_ISREG(m_opened.st_mode)) {
            throw refused(m_path + " is not an ordinary file", "Name one that is.");
        }
    }

    std::optional<Parcel> pack(const std::vector<telemetry::Entry>& entries) override {
        if (entries.empty()) {
            return {};
        }
        return Parcel{telemetry::ocsfLines(entries), std::ssize(entries), entries.back().position};
    }

    Attempt send(const Parcel& parcel) override {
        struct stat named {};
        if (::stat(m_path.c_str(), &named) != 0 || named.st_ino != m_opened.st_ino) {
            return {Attempt::Next::Restart}; // It has been rotated.
        }
        try {
            writeAll(m_file.get(), parcel.body);
            if (::fdatasync(m_file.get()) != 0) {
                throw systemError("cannot sync");
            }
            return {};
        } catch (const Error& error) {
            const bool whole = ::ftruncate(m_file.get(), named.st_size) == 0;
            return {Attempt::Next::Retry,
                    m_path + (whole ? ": " : " may end in half a line: ") + describe(error)};
        }
    }

private:
    std::string m_path;
    Fd m_file;
    struct stat m_opened {};
};

} // namespace

std::unique_ptr<Destination> eventFile(const Json& settings) {
    return std::make_unique<EventFile>(settings);
}

} // namespace nodgate::courier
