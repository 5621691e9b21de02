#include "core/base/text.h"
#include "tests/harness/desktop.h"
#include "tests/integration/broker/provider.h"

using namespace nodgate;

class KeyringTest : public QObject {
    Q_OBJECT

    static inline const std::string value = "kept-in-the-keyring-4711";
    static constexpr const char* needed = "secrets: [{env: API_KEY, hosts: [api.test]}]";

private Q_SLOTS:
    void aStoredSecretReachesItsHostAndNothingElse() {
        test::Home home;
        test::Desktop desktop(home);
        const localserver::Server server(test::serve, {.tlsHosts = {"api.test"}});
        const std::vector<std::string> options{
            "--policy", home.policy({{"api.test", &server}}, needed, "  default: allow")};
        const std::string script = "env; curl -sS -H \"X-Api-Key: $API_KEY\" https://api.test/";

        QCOMPARE(home.nodgate({"secret", "set", "API_KEY"}, "the-first-value").status, 0);
        QCOMPARE(home.nodgate({"secret", "set", "API_KEY"}, "\xEF\xBB\xBF" + value + "\r\n").status, 0);
        COMPARE_TEXT(home.output({"secret", "ls"}), "API_KEY\n");
        VERIFY_CONTAINS(home.run(script, options).out, "API_KEY=nodgate-placeholder-");
        QCOMPARE(server.requests().at(0).header("X-Api-Key"), value);
        COMPARE_TEXT(test::filesHolding(home, {value}), "");

        home.environment["API_KEY"] = "the-environment-wins";
        home.run(script, options);
        COMPARE_TEXT(server.requests().at(1).header("X-Api-Key"), "the-environment-wins");
        home.environment.erase("API_KEY");

        home.output({"secret", "rm", "API_KEY"});
        COMPARE_TEXT(home.output({"secret", "ls", "--json"}), "[]\n");
        QCOMPARE(home.nodgate({"secret", "rm", "API_KEY"}).status, 1);
        const test::Outcome missing = home.run("true", options);
        QCOMPARE(missing.status, 125);
        VERIFY_CONTAINS(missing.err, "nodgate secret set API_KEY");
    }

    void aValueIsStoredUpToItsLimit() {
        test::Home home;
        const test::Desktop desktop(home);
        const std::string longest(16 << 10, 'k');
        QCOMPARE(home.nodgate({"secret", "set", "LONGEST"}, longest).status, 0);
        VERIFY_CONTAINS(home.nodgate({"secret", "set", "LONGER"}, longest + "k").err, "limit of 16 KiB");
        COMPARE_TEXT(home.output({"secret", "ls"}), "LONGEST\n");
    }

    void aTypedValueIsNotShown() {
        test::Home home;
        test::Desktop desktop(home);
        test::Command command = home.command({});
        command.arguments = {"script", "-qec", command.arguments[0] + " secret set TYPED", "/dev/null"};
        QProcess terminal;
        test::start(terminal, command);
        QVERIFY(terminal.waitForReadyRead(test::patienceMs));
        terminal.write(QByteArray::fromStdString(value + "\n"));
        QVERIFY(terminal.waitForFinished(test::patienceMs));
        COMPARE_TEXT(trimmed(terminal.readAll().toStdString()), "Value (not shown):");
        COMPARE_TEXT(home.output({"secret", "ls"}), "TYPED\n");
    }

    void aLockedKeyringIsNamedBeforeAnythingStarts() {
        test::Home home;
        test::Desktop desktop(home);
        QCOMPARE(home.nodgate({"secret", "set", "API_KEY"}, value).status, 0);
        QCOMPARE(home.nodgate({"secret", "set", "OPENAI_API_KEY"}, value).status, 0);
        desktop.startKeyring(false);
        const test::Outcome outcome =
            home.run("true", {"--policy", home.write("p.yaml", std::string("version: 1\n") + needed)});
        QCOMPARE(outcome.status, 125);
        VERIFY_CONTAINS(outcome.err, "API_KEY is in the keyring, which is locked");
        QVERIFY(home.lastRun().empty());

        const test::Outcome optional = home.run("true");
        QCOMPARE(optional.status, 0);
        VERIFY_CONTAINS(optional.err, "goes without OPENAI_API_KEY");
        VERIFY_CONTAINS(home.nodgate({"secret", "set", "OTHER"}, value).err, "locked");
    }

    void withNoKeyringRunsStartAndCommandsSayWhy() {
        test::Home home;
        VERIFY_CONTAINS(home.nodgate({"secret", "ls"}).err, "no session bus");
        home.environment["DBUS_SESSION_BUS_ADDRESS"] = "autolaunch:";
        VERIFY_CONTAINS(home.nodgate({"secret", "set", "API_KEY"}, value).err, "no session bus");
        const test::Desktop desktop(home, false);
        VERIFY_CONTAINS(home.nodgate({"secret", "ls"}).err, "Start a Secret Service");
        QCOMPARE(home.run("true").status, 0);
    }

    void aBadNameOrValueIsRefusedAndNotRepeated() {
        const test::Home home;
        const std::string twoLines = value + "\n" + value;
        for (const auto& [name, input] : std::vector<std::pair<std::string, std::string>>{
                 {"A=" + value, value}, {"A", "\n"}, {"A", twoLines}, {"A", std::string(100'000, 'x')}}) {
            const test::Outcome outcome = home.nodgate({"secret", "set", name}, input);
            QCOMPARE(outcome.status, 2);
            VERIFY_LACKS(outcome.err, value);
        }
    }
};

NODGATE_TEST(KeyringTest, "keyring")
#include "keyring_test.moc"
