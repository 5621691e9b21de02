#include "app/gui/approvals/arming.h"
#include "tests/gui/api.h"
#include "tests/gui/desktop_services.h"
#include "tests/gui/driver.h"

#include <QDBusArgument>
#include <QDBusPendingCall>
#include <QDBusPendingReply>
#include <QScopeGuard>
#include <QThread>

using namespace nodgate;

/// Notifications and the tray, over the real bus that main() starts.
class DesktopTest : public QObject {
    Q_OBJECT

    static constexpr const char* post = "curl -sS -d '<b>hi</b>' https://api.test/x; echo Answered";

    QDBusConnection m_bus{QString()};
    std::unique_ptr<test::NotificationServer> m_server;

    static std::unique_ptr<QWindow> lookAway(const test::Driver& ui) {
        auto other = std::make_unique<QWindow>();
        other->setGeometry(2800, 0, 50, 50);
        other->show();
        other->requestActivate();
        ui.waitFor("the window to be inactive", [&] { return other->isActive(); });
        return other;
    }

    uint awaitNotification(const test::Driver& ui, uint id) const {
        ui.waitFor("a notification", [&] { return m_server->shown.contains(id); });
        return id;
    }

    QVariantList call(const test::Driver& ui, const QString& service, const char* path, const char* interface,
                      const char* method, const QVariantList& arguments) const {
        QDBusMessage message = QDBusMessage::createMethodCall(service, path, interface, method);
        message.setArguments(arguments);
        const QDBusPendingCall pending = m_bus.asyncCall(message);
        ui.waitFor(method, [&] { return pending.isFinished(); });
        return pending.reply().arguments();
    }

    /// The id of each entry of a com.canonical.dbusmenu, by its label.
    static QMap<QString, int> entriesOf(const QDBusArgument& layout) {
        int id = 0;
        QVariantMap properties;
        QVariantList children;
        layout.beginStructure();
        layout >> id >> properties >> children;
        layout.endStructure();
        QMap<QString, int> entries{{properties["label"].toString(), id}};
        for (const QVariant& child : children) {
            entries.insert(entriesOf(child.value<QDBusArgument>()));
        }
        return entries;
    }

private Q_SLOTS:
    void init() {
        m_bus = QDBusConnection::connectToBus(QDBusConnection::SessionBus, "desktop");
        m_server = std::make_unique<test::NotificationServer>();
        QVERIFY(m_bus.registerObject("/org/freedesktop/Notifications", m_server.get(),
                                     QDBusConnection::ExportAllContents));
        QVERIFY(m_bus.registerService("org.freedesktop.Notifications"));
    }

    void cleanup() { m_server.reset(); }

    void aNotificationAllowsOnlyTheRequestThatItShows() {
        const test::Home home;
        const test::Api api(home);
        const test::Driver ui(home);
        const auto other = lookAway(ui);
        home.start(std::string(post) + "; " + post, {"--policy", api.policy});
        const uint first = awaitNotification(ui, 1);
        VERIFY_CONTAINS(m_server->shown[first].body.toStdString(), "&lt;b&gt;hi&lt;/b&gt;");
        QVERIFY(m_server->shown[first].actions.contains("allow"));
        QTest::qWait(2 * gui::Arming::delayMs);
        Q_EMIT m_server->ActionInvoked(first, "allow");

        const uint second = awaitNotification(ui, 2);
        QVERIFY(!m_server->shown.contains(first));
        Q_EMIT m_server->ActionInvoked(first, "allow");
        Q_EMIT m_server->ActionInvoked(second, "deny");
        ui.waitFor("it to close", [&] { return m_server->shown.isEmpty(); });
        home.output({"wait", home.lastRun()});
        QCOMPARE(api.server.requests().size(), 1U);
    }

    void aLongPayloadMustBeReadInTheWindow() {
        const test::Home home;
        const test::Api api(home);
        const test::Driver ui(home);
        const auto other = lookAway(ui);
        home.start("seq 200 | curl -sS --data-binary @- https://api.test/x", {"--policy", api.policy});
        const QStringList actions = m_server->shown[awaitNotification(ui, 1)].actions;
        QVERIFY(actions.contains("open") && actions.contains("deny") && !actions.contains("allow"));
        QTest::qWait(2 * gui::Arming::delayMs);
        Q_EMIT m_server->ActionInvoked(1, "allow");
        ui.waitFor("the window to open", [&] { return ui.window().isActive() && m_server->shown.isEmpty(); });
        QCOMPARE(home.approvals().items().size(), 1U);
    }

    void onlyAnInactiveWindowNotifiesAndNeverFloods() {
        const test::Home home;
        const test::Api api(home);
        const test::Driver ui(home);
        home.start(post, {"--policy", api.policy, "--name", "seen"});
        ui.item("card");
        const auto other = lookAway(ui);
        home.start("for n in 1 2 3 4; do curl -sS https://api.test:$n/ & done; wait",
                   {"--policy", api.policy});
        ui.waitForText("waitingCount", "5 waiting");
        awaitNotification(ui, 3);
        ui.settle();
        QCOMPARE(m_server->lastId, 3U);
        for (const auto& shown : std::as_const(m_server->shown)) {
            QVERIFY(!shown.body.contains("seen"));
        }
        home.output({"deny", home.approvals().items().at(1)["id"].str()});
        awaitNotification(ui, 4);
        QCOMPARE(m_server->shown.size(), 3);
    }

    void aTrayThatComesLaterGetsTheCountAndTheKillSwitch() {
        const test::Home home;
        const test::Api api(home);
        QThread thread;
        test::TrayWatcher watcher;
        QString item;
        connect(&watcher, &test::TrayWatcher::registered, this,
                [&item](const QString& name) { item = name; });
        QVERIFY(m_bus.registerObject("/StatusNotifierWatcher", &watcher,
                                     QDBusConnection::ExportAllSlots | QDBusConnection::ExportAllProperties));
        watcher.moveToThread(&thread);
        thread.start();
        const auto stop = qScopeGuard([&] {
            m_bus.unregisterService("org.kde.StatusNotifierWatcher");
            thread.quit();
            thread.wait();
        });
        const test::Driver ui(home);
        ui.settle();
        QVERIFY(m_bus.registerService("org.kde.StatusNotifierWatcher"));
        ui.waitFor("the tray icon", [&] { return !item.isEmpty(); });

        const auto picture = [&] {
            const auto pixmaps = call(ui, item, "/StatusNotifierItem", "org.freedesktop.DBus.Properties",
                                      "Get", {"org.kde.StatusNotifierItem", "IconPixmap"})
                                     .value(0)
                                     .value<QDBusVariant>()
                                     .variant()
                                     .value<QDBusArgument>();
            int side = 0;
            QByteArray pixels;
            pixmaps.beginArray();
            pixmaps.beginStructure();
            pixmaps >> side >> side >> pixels;
            pixmaps.endStructure();
            pixmaps.endArray();
            return pixels;
        };
        const auto menu = [&] {
            return entriesOf(
                call(ui, item, "/MenuBar", "com.canonical.dbusmenu", "GetLayout", {0, -1, QStringList()})
                    .value(1)
                    .value<QDBusArgument>());
        };
        const QByteArray idle = picture();
        QVERIFY(!idle.isEmpty());
        const std::string run = home.start(std::string(post) + "; read line", {"--policy", api.policy});
        ui.waitFor("the count", [&] { return menu().contains("Show approvals (1 waiting)"); });
        ui.waitFor("the count on the icon", [&] { return picture() != idle; });

        call(ui, item, "/MenuBar", "com.canonical.dbusmenu", "Event",
             {menu().value("Stop all runs and deny all that waits"), "clicked",
              QVariant::fromValue(QDBusVariant(0)), 0U});
        ui.waitFor("the run to end", [&] { return home.state(run) == "exited"; });
        VERIFY_CONTAINS(home.events(run, "http").back()["by"].str(), "via window");
        QCOMPARE(api.server.connections(), 0U);
    }
};

NODGATE_TEST(DesktopTest, "desktop")
#include "desktop_test.moc"
