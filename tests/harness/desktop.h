#pragma once

#include "tests/harness/home.h"

namespace nodgate::test {

/// GNOME Keyring on a bus of the test's own, which can start no other program.
class Desktop {
public:
    explicit Desktop(Home& home, bool withKeyring = true) : m_home(home) {
        const std::string address = "unix:path=" + (home.path() / "bus").string();
        const fs::path settings =
            home.write("bus.conf", "<busconfig><type>session</type><listen>" + address +
                                       "</listen><policy context='default'><allow send_destination='*'/>"
                                       "<allow receive_sender='*'/><allow own='*'/></policy></busconfig>");
        start(m_bus, {.arguments = {"dbus-daemon", "--nofork", "--config-file", settings}});
        await([&] { return fs::exists(home.path() / "bus"); }, "the bus");
        home.environment["DBUS_SESSION_BUS_ADDRESS"] = address;
        if (withKeyring) {
            startKeyring(true);
        }
    }
    Desktop(const Desktop&) = delete;
    Desktop& operator=(const Desktop&) = delete;
    ~Desktop() {
        end(m_keyring);
        end(m_bus);
    }

    void startKeyring(bool unlocked) {
        end(m_keyring);
        makePrivateDirectory(m_home.path() / "run");
        Command command{.arguments = {"gnome-keyring-daemon", "--foreground", "--components=secrets"},
                        .input = "password",
                        .environment = m_home.environment};
        command.environment["XDG_RUNTIME_DIR"] = m_home.path() / "run";
        command.environment["GNOME_KEYRING_CONTROL"] = m_home.path() / "run/keyring";
        if (unlocked) {
            command.arguments.emplace_back("--unlock");
        }
        start(m_keyring, command);
        m_keyring.closeWriteChannel();
        await(
            [&] {
                return m_home.nodgate({"secret", "ls"}).err.find("cannot be used") == std::string::npos;
            },
            "the keyring");
    }

private:
    static void end(QProcess& process) {
        process.kill();
        process.waitForFinished();
    }

    Home& m_home;
    QProcess m_bus;
    QProcess m_keyring;
};

} // namespace nodgate::test
