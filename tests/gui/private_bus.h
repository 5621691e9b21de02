#pragma once

#include "core/base/files.h"

#include <QtGlobal>

#include <sys/prctl.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace nodgate::test {

/// Starts a session bus that has no services and ends with this process, so that no window of a test
/// notifies the developer's desktop. Qt keeps its first connection, so this comes before the application.
inline void startPrivateBus(const fs::path& folder) {
    const std::string address = "unix:path=" + (folder / "bus").string();
    const std::string option = "--config-file=" + (folder / "bus.conf").string();
    writeFile(folder / "bus.conf",
              "<busconfig><type>session</type><listen>" + address +
                  "</listen><policy context='default'><allow own='*'/><allow send_destination='*'/>"
                  "<allow receive_sender='*'/></policy></busconfig>");
    qputenv("DBUS_SESSION_BUS_ADDRESS", address.c_str());
    std::array<int, 2> ready{};
    if (::pipe(ready.data()) != 0) {
        qFatal("There is no pipe for the session bus");
    }
    if (::fork() == 0) {
        ::prctl(PR_SET_PDEATHSIG, SIGTERM);
        ::dup2(ready[1], STDOUT_FILENO);
        ::execlp("dbus-daemon", "dbus-daemon", option.c_str(), "--print-address", nullptr);
        ::_exit(1);
    }
    ::close(ready[1]);
    if (std::array<char, 512> line{}; ::read(ready[0], line.data(), line.size()) <= 0) {
        qFatal("dbus-daemon does not start. `installers/packages.sh test` installs it.");
    }
    ::close(ready[0]);
}

} // namespace nodgate::test
