#include "core/rpc/channel.h"
#include "core/rpc/control_socket.h"
#include "tests/gui/driver.h"

#include <QSocketNotifier>

#include <sys/socket.h>

using namespace nodgate;

class UpkeepTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aQuotaPausesOneRunAndRefusesTheNext() {
        const test::Home home;
        home.output({"storage", "set", "--quota-run", "2MiB", "--quota-total", "4MiB"});
        home.start("fallocate -l 8M ~/large; exec sleep 600");
        const test::Driver ui(home);
        ui.waitForText("runState", "Paused");
        ui.waitForText({}, "raises that, and Resume goes on");
        ui.click("newRun");
        ui.click("agent:");
        ui.fill("commandInput", "true");
        ui.click("startRun");
        ui.waitForText("formError", "its quota is 4.0 MiB");
        VERIFY_CONTAINS(ui.text("formError"), "nodgate prune");
    }

    void aDaemonOfAnotherProtocolIsNamedUntilItHasGone() {
        const test::Home home;
        makePrivateDirectory(home.paths().data);
        const Fd listener = rpc::listenOnControlSocket(home.paths());
        std::optional<rpc::Channel> client;
        int hellos = 0;
        const QSocketNotifier incoming(listener.get(), QSocketNotifier::Read);
        connect(&incoming, &QSocketNotifier::activated, this, [&] {
            client.emplace(Fd(::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC)));
            // The window has this thread too, and has not written its hello yet.
            client->send(Json::object({{"id", ++hellos}, {"result", Json::object({{"protocol", 0}})}}));
        });
        // Otherwise the end of the home would stop the socket's owner, which is this test.
        const auto leave = [&home] { fs::remove(home.paths().socket()); };
        auto leaving = qScopeGuard(leave);
        const test::Driver ui(home);
        ui.waitForText("connectionBanner", "The running daemon is older");
        VERIFY_CONTAINS(ui.text("connectionBanner"), "`nodgate daemon stop`");
        leave();
        leaving.dismiss();
        client.reset();
        home.output({"daemon", "start"});
        ui.waitFor("the connection", [&] { return !ui.has("connectionBanner"); });
    }
};

NODGATE_TEST(UpkeepTest, "upkeep")
#include "upkeep_test.moc"
