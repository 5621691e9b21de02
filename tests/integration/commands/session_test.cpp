#include "tests/e2e/git_server.h"
#include "tests/integration/commands/fixture.h"

using namespace nodgate;
using namespace nodgate::test;

/// Real git, pip and npm against local servers that stand in for the usual hosts, under `balanced`.
class SessionTest : public QObject {
    Q_OBJECT

    std::optional<Home> m_home;
    std::optional<localserver::Server> m_server;

    const std::string m_askAtStart =
        "commands: {rules: [{match: git push, verdict: ask}, {match: npm publish, verdict: ask}]}";

    fs::path hosted(const std::string& name = "app") const {
        return m_home->path() / "hosted/team" / (name + ".git");
    }

    void answer(const localserver::Request& request, localserver::Responder& responder) const {
        if (request.header("Host") == "github.com") {
            serveGit(m_home->path() / "hosted", request, responder);
        } else if (request.target == "/simple/tiny/") {
            responder.reply(200,
                            "<a href=\"https://files.pythonhosted.org/tiny-1.0-py3-none-any.whl\">tiny</a>",
                            {{"Content-Type", "text/html"}});
        } else if (request.target.ends_with(".whl")) {
            responder.reply(200, readFile(m_home->path() / "wheel/tiny.whl", 1 << 20));
        } else {
            responder.reply(request.method == "PUT" ? 200 : 404, "{}");
        }
    }

    std::string start(const std::string& script, const std::string& network = {},
                      const std::string& top = {}) const {
        const localserver::Server* server = &*m_server;
        return m_home->start("set -e; git clone -q https://github.com/team/app.git; cd app\n" + script,
                             {"--policy", m_home->policy({{"github.com", server},
                                                          {"pypi.org", server},
                                                          {"files.pythonhosted.org", server},
                                                          {"registry.npmjs.org", server}},
                                                         "extends: balanced\n" + top, network)});
    }

private Q_SLOTS:
    void init() {
        m_home.emplace(false);
        m_home->environment["PATH"] = "/usr/bin:/bin";
        for (const char* name : {"app", "other"}) {
            git(m_home->repo(), {"clone", "--bare", ".", hosted(name)});
        }
        m_server.emplace([this](const auto& request, auto& responder) { answer(request, responder); },
                         localserver::Options{.tlsHosts = {"github.com", "pypi.org", "files.pythonhosted.org",
                                                           "registry.npmjs.org"}});
    }

    void cleanup() {
        m_server.reset();
        m_home.reset();
    }

    void cloneInstallEditTestCommitAndPushRaiseOneCard() {
        m_home->write("wheel/tiny.py", "answer = 42\n");
        m_home->write("wheel/tiny-1.0.dist-info/METADATA",
                      "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0\n");
        m_home->write("wheel/tiny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n");
        m_home->write("wheel/tiny-1.0.dist-info/RECORD", "");
        QCOMPARE(execute({.arguments = {"zip", "-r", "tiny.whl", "."}, .directory = m_home->path() / "wheel"})
                     .status,
                 0);
        const std::string run =
            start("pip install -q --target /tmp/packages tiny\n"
                  "echo 'import tiny; assert tiny.answer == 42' >check.py\n"
                  "PYTHONPATH=/tmp/packages python3 check.py\n"
                  "git status -s && git diff && git add check.py\n"
                  "git -c user.name=Test -c user.email=test@example.com commit -qm 'Check the answer'\n"
                  "git push -q");
        const std::vector<Json> cards = approveAll(*m_home, run);
        QVERIFY2(m_home->nodgate({"wait", run}).status == 0, m_home->output({"transcript", run}).c_str());
        COMPARE_TEXT(summaries(cards), "POST https://github.com/team/app.git/git-receive-pack\n");
        VERIFY_CONTAINS(git(hosted(), {"log", "-1"}), "Check the answer");
    }

    void aPushThatThePolicyAllowsOrThatStaysInsideAsksNothing() {
        const std::string run =
            start("git init -q --bare /tmp/copy; git push -q /tmp/copy HEAD; git push -q origin "
                  "HEAD:refs/heads/agent/a",
                  "  rules: [{host: github.com, git: [push], refs: [agent/*], verdict: allow}]");
        COMPARE_TEXT(summaries(approveAll(*m_home, run)), "");
        VERIFY_CONTAINS(git(hosted(), {"branch"}), "agent/a");
    }

    void anApprovedCommandCoversThePushThatItsCardNamed() {
        const std::string run = start("git push -q origin HEAD:refs/heads/copy", {}, m_askAtStart);
        const std::vector<Json> cards = approveAll(*m_home, run);
        COMPARE_TEXT(summaries(cards), "git push -q origin HEAD:refs/heads/copy\n");
        VERIFY_CONTAINS(cards[0]["also"].dump(), "https://github.com/team/app.git");
        VERIFY_CONTAINS(m_home->events(run, "http").back()["detail"]["covered"].str(), "git push -q");
    }

    void aPushThatGoesElsewhereThanItsCardSaidAsksAgain() {
        const std::string run =
            start("git config url.https://github.com/team/other.insteadOf https://github.com/team/app\n"
                  "git -C . push -q origin HEAD:refs/heads/copy",
                  {}, m_askAtStart);
        VERIFY_CONTAINS(summaries(approveAll(*m_home, run)),
                        "POST https://github.com/team/other.git/git-receive-pack");
    }

    void npmPublishRaisesOneCardAndRulesKnowNpmAndGit() {
        const std::string run = start(
            "echo '{\"name\": \"tiny\", \"version\": \"1.0.0\"}' >package.json\n"
            "echo //registry.npmjs.org/:_authToken=none >~/.npmrc; npm publish\n"
            "npm view tiny || git ls-remote https://github.com/team/other.git",
            "  rules:\n    - {host: registry.npmjs.org, methods: [GET], paths: [/tiny], programs: [npm], "
            "verdict: deny}\n"
            "    - {host: github.com, paths: [/team/other.git/**], programs: [/usr/bin/git], verdict: deny}",
            m_askAtStart);
        COMPARE_TEXT(summaries(approveAll(*m_home, run)), "npm publish\n");
        const std::string requests = decisions(*m_home, run, "http");
        VERIFY_CONTAINS(requests, "allow PUT https://registry.npmjs.org/tiny\n");
        VERIFY_CONTAINS(requests, "deny GET https://registry.npmjs.org/tiny\n");
        VERIFY_CONTAINS(requests, "deny GET https://github.com/team/other.git/");
    }
};

NODGATE_TEST(SessionTest, "session")
#include "session_test.moc"
