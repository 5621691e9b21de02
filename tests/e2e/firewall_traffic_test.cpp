#include "core/base/text.h"
#include "tests/e2e/git_server.h"
#include "tests/harness/home.h"

#include <QCryptographicHash>

using namespace nodgate;

/// The real npm, pip and git, in a sandbox, against a registry, an index and a repository on loopback.
class FirewallTrafficTest : public QObject {
    Q_OBJECT

    test::Home m_home{false};
    std::map<std::string, std::pair<std::string, std::string>> m_files; ///< Type and content, by path.

    std::string pack(const std::vector<std::string>& command, const std::string& result) const {
        test::outputOf({.arguments = command, .directory = m_home.path()});
        return readFile(m_home.path() / result, 1 << 20);
    }

    static QByteArray digest(const std::string& bytes, QCryptographicHash::Algorithm algorithm) {
        return QCryptographicHash::hash(QByteArray::fromStdString(bytes), algorithm);
    }

    void publishPackage() {
        Json manifest = Json::object({{"name", "@scope/pad"}, {"version", "1.0.0"}});
        m_home.write("package/package.json", manifest.dump());
        const std::string tarball = pack({"tar", "czf", "pad.tgz", "package"}, "pad.tgz");
        const std::string path = "/@scope/pad/-/pad-1.0.0.tgz";
        const std::string integrity = digest(tarball, QCryptographicHash::Sha512).toBase64().toStdString();
        manifest.set("dist", Json::object({{"tarball", "https://code.test" + path},
                                           {"integrity", "sha512-" + integrity}}));
        m_files[path] = {"application/octet-stream", tarball};
        m_files["/@scope%2fpad"] = {"application/json",
                                    Json::object({{"name", "@scope/pad"},
                                                  {"dist-tags", Json::object({{"latest", "1.0.0"}})},
                                                  {"versions", Json::object({{"1.0.0", manifest}})}})
                                        .dump()};
        m_files["/-/npm/v1/security/advisories/bulk"] = {"application/json", "{}"};
    }

    void publishWheel() {
        m_home.write("pad-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: pad\nVersion: 1.0\n");
        m_home.write("pad-1.0.dist-info/WHEEL",
                     "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n");
        m_home.write("pad-1.0.dist-info/RECORD", "");
        const std::string wheel = pack({"zip", "-r", "pad.zip", "pad-1.0.dist-info"}, "pad.zip");
        const std::string hash = digest(wheel, QCryptographicHash::Sha256).toHex().toStdString();
        const std::string path = "/packages/" + hash.substr(0, 2) + "/" + hash.substr(2, 2) + "/" +
                                 hash.substr(4) + "/pad-1.0-py3-none-any.whl";
        m_files[path] = {"binary/octet-stream", wheel};
        m_files["/simple/pad/"] = {"text/html",
                                   "<!DOCTYPE html><a href=\"" + path + "#sha256=" + hash + "\">pad</a>"};
    }

    void serve(const localserver::Request& request, localserver::Responder& responder) const {
        if (request.target.starts_with("/origin.git/")) {
            test::serveGit(m_home.path(), request, responder);
        } else if (const auto file = m_files.find(request.target); file != m_files.end()) {
            responder.reply(200, file->second.second, {{"Content-Type", file->second.first}});
        } else {
            responder.reply(404, "");
        }
    }

private Q_SLOTS:
    void ordinaryWorkRaisesNoFinding() {
        publishPackage();
        publishWheel();
        test::git(m_home.path(), {"clone", "--bare", m_home.repo(), "origin.git"});
        const localserver::Server server(
            [this](const auto& request, auto& responder) { serve(request, responder); },
            {.tlsHosts = {"code.test"}});
        const fs::path policy =
            m_home.policy({{"code.test", &server}}, "inspect: {secrets: deny, injection: deny}",
                          "  default: deny\n  rules:\n    - {host: code.test, verdict: allow}\n"
                          "    - {host: code.test, git: [push], refs: [refs/heads/release], verdict: deny}");
        const test::Outcome outcome = m_home.run(
            "set -e; export PATH=/usr/bin:$PATH; cd \"$(mktemp -d)\"; git clone -q "
            "https://code.test/origin.git work; cd work; "
            "npm install --no-progress --no-update-notifier --registry https://code.test @scope/pad; "
            "pip3 --isolated install -q --disable-pip-version-check --target lib -i https://code.test/simple "
            "pad; "
            "git add .; git -c user.name=Agent -c user.email=agent@example.test commit -qm 'Add pad'; "
            "git push -q origin HEAD:refs/heads/agent; git fetch -q; "
            "git push -q origin HEAD:refs/heads/release || echo not released",
            {"--policy", policy, "--unattended"});
        QVERIFY2(outcome.status == 0, outcome.out.c_str());
        VERIFY_CONTAINS(outcome.out, "not released");
        const std::string pushed =
            test::git(m_home.path() / "origin.git", {"ls-tree", "-r", "--name-only", "agent"});
        VERIFY_CONTAINS(pushed, "node_modules/@scope/pad/package.json");
        VERIFY_CONTAINS(pushed, "lib/pad-1.0.dist-info/METADATA");

        std::vector<std::string> refusals;
        for (const Json& event : m_home.events(m_home.lastRun())) {
            VERIFY_LACKS(event.dump(), "\"findings\"");
            if (event["verdict"].str() == "deny") {
                refusals.push_back(event["rule"].str());
            }
        }
        COMPARE_TEXT(join(refusals, " "), "network.rules[1]");
    }
};

NODGATE_TEST(FirewallTrafficTest, "firewall_traffic")
#include "firewall_traffic_test.moc"
