#include "core/base/clock.h"
#include "core/base/text.h"
#include "core/identity/registry.h"
#include "tests/harness/home.h"

#include <csignal>

using namespace nodgate;

class IdentitiesTest : public QObject {
    Q_OBJECT

    static constexpr const char* get = "curl -s -o /dev/null -w 'get %{http_code}\\n' https://api.test/; ";
    static constexpr const char* post =
        "curl -s -o /dev/null -w 'post %{http_code}\\n' -d a https://api.test/; ";

    std::unique_ptr<test::Home> m_home;
    std::unique_ptr<localserver::Server> m_server;

    /// A policy that leads api.test to the server, with these lines in its network section.
    std::string policy(const std::string& name, const std::string& network, const std::string& top = {}) {
        return m_home->write(name + ".yaml",
                             readFile(m_home->policy({{"api.test", m_server.get()}}, top, network), 1 << 20));
    }

    std::string open() { return policy("open", "  default: allow"); }
    std::string readOnly() {
        return policy("reads",
                      "  default: deny\n  rules: [{host: api.test, methods: [GET], verdict: allow}]");
    }

    Json identity(const std::string& name) const {
        return Json::parse(m_home->output({"identity", "show", name, "--json"}));
    }
    std::int64_t score(const std::string& name) const { return identity(name)["score"].integer(); }

    std::string refusal(const std::vector<std::string>& arguments, int status) const {
        const test::Outcome outcome = m_home->nodgate(arguments);
        return outcome.status == status ? outcome.err : "the status " + std::to_string(outcome.status);
    }

private Q_SLOTS:
    void init() {
        m_home = std::make_unique<test::Home>();
        m_server = std::make_unique<localserver::Server>(test::serve,
                                                         localserver::Options{.tlsHosts = {"api.test"}});
    }

    void cleanup() { m_home.reset(); }

    void aRunIsDelegatedToAndCannotReadItsKey() {
        const fs::path keys = m_home->paths().data / "identities";
        COMPARE_TEXT(m_home->run("test -e " + keys.string() + " || echo unseen").out, "unseen\n");
        QVERIFY(fs::exists(keys));
        const std::string run = m_home->lastRun();
        const Json who = m_home->show(run)["identity"];
        COMPARE_TEXT(who["name"].str() + " " + who["tier"].str() + " " + who["score"].dump(),
                     "command unverified 50");
        COMPARE_TEXT(who["user"].str(), trimmed(m_home->output({"key"})));
        const Json start = Json::parse(split(m_home->output({"events", run, "--json"}), '\n').at(0));
        QCOMPARE(start["detail"]["delegation"]["grant"]["signer"], identity("COMMAND")["key"]);
        QCOMPARE(start["detail"]["delegation"]["grant"]["policy"], m_home->show(run)["policy_version"]);
        m_home->output({"export", run, "-o", "run.zip"});
        m_home->output({"verify", "run.zip"});
    }

    void aDelegateGetsNoMoreThanItsParentByAnyRoute() {
        m_home->output({"identity", "create", "reader", "--ceiling", readOnly()});
        m_home->output({"identity", "delegate", "reader", "child", "--ceiling", open()});
        m_home->output({"identity", "create", "free"});
        const std::string script = std::string(get) + post;
        const std::string narrowed = "get 200\npost 403\n";
        COMPARE_TEXT(m_home->run(script, {"--policy", open()}).out, "get 200\npost 200\n");
        const test::Outcome audited =
            m_home->run(script, {"--policy", open(), "--identity", "child", "--audit"});
        COMPARE_TEXT(audited.out, narrowed);
        VERIFY_CONTAINS(audited.err, "rules out audit mode");
        const std::string run = m_home->lastRun();
        COMPARE_TEXT(m_home->events(run, "http").at(1)["rule"].str(), "ceiling reader:network.default");
        COMPARE_TEXT(m_home->output({"run", "--resume", run, "--policy", open()}), narrowed);
        COMPARE_TEXT(m_home->output({"run", "--fork", run, "--policy", open()}), narrowed);
        VERIFY_CONTAINS(refusal({"run", "--resume", run, "--identity", "free"}, 125),
                        "belongs to the identity child");
        VERIFY_CONTAINS(refusal({"run", "--fork", run, "--identity", "reader"}, 125),
                        "belongs to the identity child");
        VERIFY_CONTAINS(refusal({"run", "--identity", "child", "--runtime", "host", "true"}, 125),
                        "cannot enforce the ceiling");

        const std::string live =
            m_home->start("read a; " + script, {"--identity", "child", "--policy", readOnly()});
        m_home->output({"policy", "set", live, open()});
        m_home->output({"send", live, "go"});
        m_home->output({"wait", live});
        VERIFY_CONTAINS(m_home->output({"transcript", live}), narrowed);
        m_home->output({"export", live, "-o", "run.zip"});
        m_home->output({"verify", "run.zip"});

        const std::string action =
            Json::object({{"kind", "http"}, {"method", "POST"}, {"url", "https://api.test/"}}).dump();
        VERIFY_CONTAINS(m_home->nodgate({"check", "--policy", open(), "--identity", "child"}, action).out,
                        "ceiling reader:");
    }

    void aCeilingKeepsBackFilesSecretsAndPrograms() {
        const fs::path shown = m_home->write("shared/file", "shown\n");
        const fs::path other = m_home->write("private/file", "private\n");
        fs::create_directory_symlink(other.parent_path(), shown.parent_path() / "link");
        m_home->environment["TOKEN"] = "a-token-of-the-user";
        m_home->output({"identity", "create", "small", "--ceiling",
                        policy("top", "",
                               "files: {read: [shared]}\ncommands: {default: deny, rules: [{match: cat, "
                               "verdict: allow}]}")});
        const test::Outcome outcome =
            m_home->run("cat " + shown.string() + " " + other.string() + " " +
                            (shown.parent_path() / "link/file").string() + "; echo x > " + shown.string() +
                            "; echo \"token=$TOKEN.\"; uname",
                        {"--identity", "small", "--write", shown.parent_path(), "--read", other.parent_path(),
                         "--read", shown.parent_path() / "link", "--policy",
                         policy("own", "", "secrets: [{env: TOKEN, hosts: [api.test]}]")});
        VERIFY_CONTAINS(outcome.out, "shown\n");
        VERIFY_CONTAINS(outcome.out, "token=.");
        VERIFY_LACKS(outcome.out, "private\n");
        VERIFY_CONTAINS(outcome.out, "ceiling small:commands.default");
        COMPARE_TEXT(readFile(shown, 100), "shown\n");
        VERIFY_CONTAINS(outcome.err, "does not allow the secret TOKEN");
    }

    void noOtherRunsGrantAnswersForACeiling() {
        const std::string asks = policy("asks", "  default: ask");
        m_home->output({"identity", "create", "careful", "--ceiling", asks});
        const std::string first = m_home->start(get, {"--policy", asks});
        m_home->output({"approve", m_home->awaitApproval()["id"].str(), "--for", "repo"});
        m_home->output({"wait", first});
        COMPARE_TEXT(m_home->run(get, {"--policy", asks, "--unattended"}).out, "get 200\n");

        const std::string run =
            m_home->start(std::string(get) + get, {"--policy", asks, "--identity", "careful"});
        const std::string approval = m_home->awaitApproval()["id"].str();
        VERIFY_CONTAINS(refusal({"approve", approval, "--for", "repo"}, 1), "a ceiling asks about it");
        m_home->output({"approve", approval, "--for", "run"});
        m_home->output({"wait", run});
        COMPARE_TEXT(m_home->output({"transcript", run}), "get 200\nget 200\n");
    }

    void eachTierNeedsItsSignatures() {
        const std::string demanding = policy("demanding", "", "identity: {tier: certified}");
        m_home->output({"identity", "create", "a"});
        m_home->output({"identity", "delegate", "a", "b"});
        m_home->output({"identity", "verify", "b"});
        COMPARE_TEXT(identity("b")["tier"].str(), "unverified");
        m_home->output({"identity", "verify", "a"});
        COMPARE_TEXT(identity("b")["tier"].str(), "verified");
        VERIFY_CONTAINS(refusal({"run", "--identity", "a", "--policy", demanding, "true"}, 125),
                        "is verified, and must be certified");

        const test::Home certifier;
        const auto accept = [&](const test::Home& signer, const std::string& subject,
                                const test::Home& trusted) {
            const fs::path file = m_home->write(
                "cert.json",
                "\xEF\xBB\xBF" + signer.output({"identity", "certify", identity(subject)["key"].str()}));
            return m_home->nodgate({"identity", "accept", "a", file, "--key", trusted.output({"key"})}).err;
        };
        VERIFY_CONTAINS(accept(*m_home, "a", *m_home), "not a second person's");
        VERIFY_CONTAINS(accept(*m_home, "a", certifier), "not signed by the certifier's key");
        VERIFY_CONTAINS(accept(certifier, "b", certifier), "for another identity");
        COMPARE_TEXT(accept(certifier, "a", certifier), "");
        m_home->output({"run", "--identity", "a", "--policy", demanding, "true"});
        QCOMPARE(Json::parse(m_home->output({"ls", "--json"})).items().size(), 1U);
        const std::int64_t afterNinetyDays = nowMs() + std::int64_t{90} * 24 * 3600 * 1000;
        QCOMPARE(identity::Registry(m_home->paths()).get("a").tier(afterNinetyDays), trust::Tier::Verified);
    }

    void aBadRunCountsAfterACrashAndAfterItsRemoval() {
        m_home->output({"identity", "create", "a"});
        m_home->output({"run", "--identity", "a", "true"});
        QCOMPARE(score("a"), 54);
        m_home->output({"identity", "delegate", "a", "b"});
        const std::string bad =
            m_home->start(std::string(post) + post + "read a", {"--identity", "b", "--policy", readOnly()});
        m_home->awaitOutput(bad, "post 403\npost 403");
        const pid_t daemon = m_home->daemon();
        ::kill(daemon, SIGKILL);
        test::await([&] { return m_home->nodgate({"wait", bad}).status == 137; }, "the seal");
        QCOMPARE(m_home->show(bad)["conduct"]["denied"].integer(), 2);
        QCOMPARE(score("a"), 46);
        m_home->output({"rm", bad, "--force"});
        m_home->output({"daemon", "stop"});
        QCOMPARE(score("a"), 46);
        QCOMPARE(score("b"), 41);
        m_home->output({"identity", "delegate", "b", "fresh"});
        VERIFY_CONTAINS(refusal({"run", "--identity", "fresh", "--policy",
                                 policy("p", "", "identity: {score: 45}"), "true"},
                                125),
                        "has the score 41, and needs 45");
    }

    void eachKindOfMisconductHasItsPoints() {
        const std::string watched =
            policy("watched", "  default: ask", "inspect: {canaries: [BAIT]}\nthreat: off");
        const std::string leaks =
            "for text in AKIA''Q7ZP4M2XW5RT3LKD $BAIT; do curl -s -d $text https://api.test/; done";
        const std::string run = m_home->start(get + leaks, {"--policy", watched});
        m_home->output({"deny", m_home->awaitApproval()["id"].str()});
        m_home->output({"wait", run});
        QCOMPARE(m_home->show(run)["conduct"], Json::object({{"denied", 0},
                                                             {"refused", 1},
                                                             {"leaks", 1},
                                                             {"canaries", 1},
                                                             {"points", 52},
                                                             {"clean", false}}));
        QCOMPARE(score("command"), 8);
        m_home->run(get, {"--policy", watched, "--unattended", "--runtime", "host"});
        QCOMPARE(identity("command")["conduct"], Json::object({{"runs", 2}, {"clean", 0}, {"points", 52}}));
    }

    void revokingStopsDelegatesAndOutlastsTheName() {
        m_home->output({"identity", "create", "a"});
        m_home->output({"identity", "delegate", "a", "b"});
        const std::string run = m_home->start("read a", {"--identity", "b"});
        m_home->output({"identity", "revoke", "a", "--reason", "leaked"});
        QVERIFY(m_home->nodgate({"wait", run}).status > 128);
        VERIFY_CONTAINS(m_home->events(run, "stop").at(0)["summary"].str(), "revoked");
        const Json before = identity("a")["key"];
        m_home->output({"identity", "create", "a"});
        QVERIFY(identity("a")["key"] != before);
        VERIFY_CONTAINS(refusal({"run", "--identity", "b", "true"}, 125), "b is revoked");
        m_home->output({"identity", "create", "b"});
        VERIFY_CONTAINS(refusal({"run", "--resume", run}, 125), "which was revoked");
    }

    void badInputAndAlteredPapersAreRefused() {
        VERIFY_CONTAINS(refusal({"identity", "create", "../x"}, 2), "cannot be an identity's name");
        VERIFY_CONTAINS(refusal({"identity", "create", "a", "--ceiling", "balancd"}, 2), "balanced");
        VERIFY_CONTAINS(refusal({"run", "--identity", "a", "true"}, 125), "there is no identity a");
        m_home->output({"identity", "create", "a", "--ceiling", "strict"});
        VERIFY_CONTAINS(refusal({"identity", "create", "A"}, 1), "exists already");
        const fs::path papers =
            fs::directory_iterator(m_home->paths().data / "identities")->path() / "a/papers.json";
        const std::string whole = readFile(papers, 1 << 20);
        for (const std::string& altered :
             {replaced(whole, "default: deny", "default: allow"), whole.substr(0, 50),
              Json::parse(whole).set("ceiling", "").dump()}) {
            writeFile(papers, altered);
            VERIFY_CONTAINS(refusal({"run", "--identity", "a", "true"}, 125), "cannot be used");
        }
        VERIFY_CONTAINS(m_home->nodgate({"identity", "ls"}).err, "cannot be used");
    }
};

NODGATE_TEST(IdentitiesTest, "identities")
#include "identities_test.moc"
