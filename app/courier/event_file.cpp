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
    explicit EventFile(const Json& settings)
        : m_path(settings["file"].str()), m_replace(settings["replace"].boolean()) {}

    std::optional<Parcel> pack(const std::vector<telemetry::Entry>& entries) override {
        if (entries.empty()) {
            return {};
        }
        return Parcel{telemetry::ocsfLines(entries), std::ssize(entries), entries.back().position};
    }

    Attempt send(const Parcel& parcel) override {
        try {
            append(parcel.body);
            return {};
        } catch (const Error& error) {
            return {Attempt::Next::Restart, describe(error)};
        }
    }

private:
    /// It is opened each time, so that it can be rotated.
    void append(std::string_view lines) {
        const int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
        const Fd file(::open(m_path.c_str(), flags | (std::exchange(m_replace, false) ? O_TRUNC : 0), 0600));
        struct stat status {};
        if (!file || ::fstat(file.get(), &status) != 0) {
            throw systemError("cannot write " + m_path);
        }
        if (!S_ISREG(status.st_mode)) {
            throw refused(m_path + " is not an ordinary file", "Name one that is.");
        }
        try {
            writeAll(file.get(), lines);
            if (::fdatasync(file.get()) != 0) {
                throw systemError("cannot sync");
            }
        } catch (const Error& error) {
            const bool whole = ::ftruncate(file.get(), status.st_size) == 0;
            throw refused(m_path + (whole ? ": " : " may end in half a line: ") + error.what(),
                          error.remedy());
        }
    }

    std::string m_path;
    bool m_replace;
};

} // namespace

std::unique_ptr<Destination> eventFile(const Json& settings) {
    return std::make_unique<EventFile>(settings);
}

} // namespace nodgate::courier
