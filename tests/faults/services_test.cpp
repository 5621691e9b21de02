#include "core/base/text.h"
#include "tests/faults/processes.h"
#include "tests/faults/siege.h"
#include "tests/harness/sink.h"

using namespace nodgate;

/// The workers that only some work needs. No run but the one that a worker serves may notice its death.
class ServiceFaultsTest : public QObject {
    Q_OBJECT

    static std::string toolCalls(int count) {
        std::string lines;
        for (int id = 1; id <= count; ++id) {
            const Json params = Json::object({{"name", "step" + std::to_string(id) + "_"}});
            lines +=
                Json::object({{"jsonrpc", "2.0"}, {"id", id}, {"method", "tools/call"}, {"params", params}})
                    .dump() +
                "\n";
        }
        return lines;
    }

    static void besiegeGuard() {
        test::Yard yard;
        test::Siege siege(yard, {{}});
        QProcess client;
        const fs::path heard = yard.home.path() / "heard";
        const auto wrap = [&] {
            writeFile(heard, "");
            // This server would outlast the end of its input.
            test::Command command = yard.home.command(
                {"mcp", "wrap", "--name", "tools", "--", "sh", "-c", "cat >../heard; sleep 600"});
            command.input = toolCalls(1);
            test::start(client, command);
            yard.await([&] { return fs::file_size(heard) > 0; }, "the first call");
            client.write(toolCalls(200).substr(command.input.size()).c_str());
        };
        const auto check = [&] {
            yard.await([&] { return client.state() == QProcess::NotRunning; }, "the MCP client to be let go");
            yard.checkShownInterrupted("tools");
            yard.checkEvidence("tools");
            const std::string events = yard.home.output({"events", "tools", "--json"});
            for (const std::string& line : split(trimmed(readFile(heard, 1 << 20)), '\n')) {
                const std::size_t name = line.find("step");
                const std::size_t end = line.find('_');
                test::insist(end == std::string::npos ||
                                 events.find(line.substr(name, end + 1 - name)) != std::string::npos,
                             "no receipt for " + line);
            }
            yard.home.output({"rm", "tools"});
        };
        siege.kill(12, {.victims = siege.workers({"nodgate-mcp"}), .before = wrap, .after = check});
        siege.lift();
    }

    static void besiegeBroker() {
        std::atomic<bool> holds = false;
        const localserver::Server provider(
            [&holds](const localserver::Request&, localserver::Responder& responder) {
                while (holds && responder.pause(std::chrono::milliseconds(10))) {
                }
                responder.reply(
                    200,
                    R"({"access_token":"access-new-0123456789","refresh_token":"refresh-new-0123456789"})");
            },
            {.tlsHosts = {"auth.test"}});
        test::Yard yard;
        const fs::path profile = yard.home.write("toy.yaml", R"(version: 1
title: Toy
program: sh
arguments: {task: [-c, '{task}']}
login: Run toy login.
logins:
  - {name: TOY_LOGIN, files: [~/.toy.json], token: access, hosts: [auth.test], headers: [authorization],
     stand_in: auth.json, refresh: {url: 'https://auth.test/token', client_id: toy, token: refresh, expires: expires}}
)");
        const std::vector<std::string> run{
            "run",
            "--agent",
            profile,
            "--task",
            "true",
            "--policy",
            yard.home.policy({{"auth.test", &provider}}, {}, "  default: allow")};
        const std::string expired =
            R"({"access":"access-old-0123456789","refresh":"refresh-old-0123456789","expires":1000})";
        const fs::path login = yard.home.path() / "home/.toy.json";
        test::Siege siege(yard, {{}});
        QProcess client;
        const auto renew = [&] {
            writeFile(login, expired);
            holds = true;
            test::start(client, yard.home.command(run));
        };
        const auto check = [&] {
            holds = false;
            const test::Outcome outcome = test::finish(client);
            test::insist(outcome.status == 125 && outcome.err.find("nodgate-broker") != std::string::npos,
                         outcome.err);
            test::insist(readFile(login, 4096) == expired, "the login was damaged");
            yard.home.output(run);
            test::insist(readFile(login, 4096).find("refresh-new") != std::string::npos,
                         "the login was not renewed");
        };
        siege.kill(10, {.victims = siege.workers({"nodgate-broker"}), .before = renew, .after = check});
        siege.lift();
    }

    static void besiegeCourier() {
        const test::Sink hook;
        test::Yard yard;
        yard.home.output({"webhook", "add", hook.url(), "--events", "all"});
        test::Siege siege(yard, {{}});
        std::string ended;
        const auto endOne = [&] {
            yard.home.run("true");
            ended = yard.home.lastRun();
        };
        const auto check = [&] {
            yard.await(
                [&] {
                    yard.call("telemetry.flush"); // Else each restart would wait twice as long.
                    return std::ranges::any_of(hook.taken(),
                                               [&](const localserver::Request& request) {
                                                   return Json::parse(request.body)["data"]["run"].str() ==
                                                          ended;
                                               }) &&
                           !siege.workers({"nodgate-courier"})().empty();
                },
                "the notice of a run's end");
        };
        siege.kill(12, {.victims = siege.workers({"nodgate-courier"}), .before = endOne, .after = check});
        siege.lift();
    }

    static void besiegeApi() {
        test::Yard yard;
        test::Siege siege(yard, {{}});
        siege.kill(12, {.victims = siege.workers({"nodgate-api"}),
                        .before =
                            [&] {
                                yard.home.output({"api", "start"});
                            },
                        .after =
                            [&] {
                                yard.await([&] { return !yard.call("api.status")["enabled"].boolean(); },
                                           "the API to show as off");
                            }});
        siege.lift();
    }

private Q_SLOTS:
    void twelveKillsOfAServersGuard() { VERIFY_HOLDS(besiegeGuard); }
    void tenKillsOfTheBroker() { VERIFY_HOLDS(besiegeBroker); }
    void twelveKillsOfTheCourier() { VERIFY_HOLDS(besiegeCourier); }
    void twelveKillsOfTheApi() { VERIFY_HOLDS(besiegeApi); }
};

NODGATE_TEST(ServiceFaultsTest, "services")
#include "services_test.moc"
