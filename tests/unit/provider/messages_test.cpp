#include "runtimes/provider/messages.h"
#include "runtimes/provider/provider.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

using namespace nodgate;

class MessagesTest : public QObject {
    Q_OBJECT

    static Json leastMachine() {
        return Json::object({{"version", 1}, {"folder", "/srv/run"}, {"isolation", "shared"}});
    }

private Q_SLOTS:
    void anOrderSurvivesTheTrip() {
        const provider::Order order{"debian:12", 1.5, 1 << 30, 600, "snap", {"/workspace", "/home/agent"}};
        const provider::Order read = provider::Order::fromJson(Json::parse(order.toJson().dump()));
        QCOMPARE(read.toJson(), order.toJson());
        QCOMPARE(read.cpus, 1.5);
        QCOMPARE(provider::Order::fromJson(Json::object({{"version", 1}})).toJson(),
                 provider::Order().toJson());
    }

    void refusesABadOrder() {
        for (const auto& [key, value] : Json::Object{{"version", 2},
                                                     {"image", 7},
                                                     {"snapshot", "a\nb"},
                                                     {"cpus", -1},
                                                     {"memory_bytes", "1G"},
                                                     {"ttl_seconds", 1e12},
                                                     {"folders", Json::array({"/"})},
                                                     {"folders", Json::array({"/a/../etc"})}}) {
            const Json order = Json::object({{"version", 1}}).set(key, value);
            VERIFY_CONTAINS(test::errorOf([&] { provider::Order::fromJson(order); }), key);
        }
    }

    void aMachineSurvivesTheTrip() {
        const provider::Machine machine{
            "pod-1",          "/nodgate",      provider::Machine::Isolation::Dedicated,
            {true, "probed"}, {false, "none"}, {"slow"},
            "/var/cache/x"};
        QCOMPARE(provider::Machine::fromJson(Json::parse(machine.toJson().dump())).toJson(),
                 machine.toJson());
    }

    void onlyAPlainTrueIsEnforced() {
        QVERIFY(!provider::Machine::fromJson(leastMachine()).network.enforced);
        const Json vague = leastMachine().set("network", Json::object({{"enforced", "true"}}));
        QVERIFY(!provider::Machine::fromJson(vague).network.enforced);
    }

    void refusesAMachineThatCannotBeUsed() {
        for (const auto& [key, value] : Json::Object{{"version", 2},
                                                     {"isolation", nullptr},
                                                     {"isolation", "none"},
                                                     {"handle", "a\nb"},
                                                     {"folder", "/"},
                                                     {"folder", "run"},
                                                     {"folder", "/srv/../etc"}}) {
            const Json machine = leastMachine().set(key, value);
            VERIFY_CONTAINS(test::errorOf([&] { provider::Machine::fromJson(machine); }), key);
        }
        VERIFY_CONTAINS(test::errorOf([] { provider::Machine::fromJson(leastMachine().set("cache", "c")); }),
                        "absolute folder");
    }

    void aProvidersWordsComeBackShortAndSafe() {
        const std::string wild = "\033]0;title\007" + std::string(5000, 'x');
        const auto machine = provider::Machine::fromJson(
            leastMachine().set("warnings", Json::strings(std::vector(100, wild))));
        QCOMPARE(machine.warnings.size(), std::size_t{32});
        const auto checks = provider::checksFromJson(provider::checksToJson({{"n", "t", true, wild}}));
        for (const std::string& text : {machine.warnings.front(), checks.at(0).detail}) {
            VERIFY_CONTAINS(text, "<U+001B>]0;title<U+0007>");
            QVERIFY(text.size() < 1100);
        }
        VERIFY_CONTAINS(test::errorOf([] { provider::checksFromJson(Json::object()); }), "1 to 32 checks");
    }

    void wordsPassThroughAShellUnchanged() {
        const std::string command =
            provider::shellCommand({"printf", "[%s]", "", "a b", "it's", "$HOME\n`id`\\"});
        COMPARE_TEXT(test::execute({{"sh", "-c", command}}).out, "[][a b][it's][$HOME\n`id`\\]");
    }
};

NODGATE_TEST(MessagesTest, "messages")
#include "messages_test.moc"
