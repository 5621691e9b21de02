#pragma once

#include "core/base/text.h"
#include "tests/harness/home.h"

namespace nodgate::test {

/// E2B and Daytona on loopback, as mock/ plays them. Their machines really run commands, in bubblewrap.
class Cloud {
public:
    static constexpr const char* key = "e2b_5ec2e75ec2e75ec2e75ec2e75ec2e75ec2e70000";

    /// With `tls`, the certificate is for 127.0.0.1 and for E2B's sandboxes under e2b.localhost.
    explicit Cloud(bool tls = false) {
        const std::string folder = m_folder.path();
        std::vector<std::string> words{"/usr/bin/python3", "-B", NODGATE_HOSTED_TESTS "/mock", folder};
        if (tls) {
            execute({{"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=mock",
                      "-addext", "subjectAltName=IP:127.0.0.1,DNS:*.e2b.localhost", "-out",
                      folder + "/cert.pem", "-keyout", folder + "/key.pem"}});
            words.insert(words.end(), {folder + "/cert.pem", folder + "/key.pem"});
        }
        start(m_process, {words});
        while (!m_process.canReadLine()) {
            if (!m_process.waitForReadyRead(patienceMs)) {
                throw refused("the mock cloud did not start: " +
                              m_process.readAllStandardError().toStdString());
            }
        }
        const std::string port = m_process.readLine().trimmed().toStdString();
        const std::string origin = (tls ? "https://127.0.0.1:" : "http://127.0.0.1:") + port;
        environment = {{"E2B_API_KEY", key},
                       {"E2B_API_URL", origin + "/e2b/v1"},
                       {"E2B_DOMAIN", "e2b.localhost:" + port},
                       {"E2B_SANDBOX_URL", tls ? "" : origin + "/envd"},
                       {"DAYTONA_API_KEY", key},
                       {"DAYTONA_API_URL", origin + "/daytona/api"}};
        if (tls) {
            environment["SSL_CERT_FILE"] = folder + "/cert.pem";
        }
    }
    Cloud(const Cloud&) = delete;
    Cloud& operator=(const Cloud&) = delete;
    ~Cloud() { stop(); }

    /// The keys, and every address, so that no real service is asked.
    std::map<std::string, std::string> environment;

    void stop() {
        m_process.closeWriteChannel();
        m_process.waitForFinished(patienceMs);
    }

    /// Replaces what goes wrong from now on.
    void fail(std::initializer_list<Json::Member> faults) const {
        writeFileAtomically(m_folder.path() / "faults.json", Json::object(faults).dump());
    }
    /// Answers each request whose "METHOD PATH" matches `pattern` with an error.
    void refuse(const std::string& pattern, int status, const std::string& message) const {
        fail({{"refuse", Json::object({{pattern, Json::array({status, message})}})}});
    }

    /// The root of each living sandbox.
    std::vector<fs::path> machines() const {
        return {fs::directory_iterator(m_folder.path() / "machines"), {}};
    }

    /// The `line` and `body` of each request to an API whose line ends with `end`.
    std::vector<Json> requests(std::string_view end = {}) const {
        std::vector<Json> found;
        const fs::path log = m_folder.path() / "requests.jsonl";
        for (const std::string& line : split(fs::exists(log) ? readFile(log, 1 << 24) : "", '\n')) {
            if (!line.empty() && Json::parse(line)["line"].str().ends_with(end)) {
                found.push_back(Json::parse(line));
            }
        }
        return found;
    }

private:
    TempDir m_folder;
    QProcess m_process;
};

inline std::string currentScheme() {
    QFETCH_GLOBAL(QString, scheme);
    return scheme.toStdString();
}

/// Runs every test function of the class once for each service. Call it from initTestCase_data().
inline void addSchemeRows() {
    QTest::addColumn<QString>("scheme");
    QTest::newRow("e2b") << "e2b";
    QTest::newRow("daytona") << "daytona";
}

} // namespace nodgate::test
