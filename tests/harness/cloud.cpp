#include "tests/harness/cloud.h"

#include "core/base/text.h"
#include "tests/harness/far_side.h"
#include "tests/harness/home.h"

namespace nodgate::test {
namespace {

class CloudFarSide : public FarSide {
public:
    explicit CloudFarSide(std::string target) : m_target(std::move(target)) {}

    std::vector<std::string> options() const override { return {"--remote", m_target}; }
    void equip(std::map<std::string, std::string>& environment) const override {
        environment.insert(m_cloud.environment.begin(), m_cloud.environment.end());
    }

private:
    std::string m_target;
    Cloud m_cloud;
};

[[maybe_unused]] const bool cloudRowsAdded =
    FarSide::add("remote-e2b", [] { return std::make_unique<CloudFarSide>("e2b://"); }) &&
    FarSide::add("remote-daytona", [] { return std::make_unique<CloudFarSide>("daytona://"); });

} // namespace

Cloud::Cloud(bool tls) {
    const std::string folder = m_folder.path();
    std::vector<std::string> words{"/usr/bin/python3", "-B", NODGATE_SOURCE_DIR "/tests/hosted/mock", folder};
    if (tls) {
        execute({{"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=mock", "-addext",
                  "subjectAltName=IP:127.0.0.1,DNS:*.e2b.localhost", "-out", folder + "/cert.pem", "-keyout",
                  folder + "/key.pem"}});
        words.insert(words.end(), {folder + "/cert.pem", folder + "/key.pem"});
    }
    start(m_process, {words});
    while (!m_process.canReadLine()) {
        if (!m_process.waitForReadyRead(patienceMs)) {
            throw refused("the mock cloud did not start: " + m_process.readAllStandardError().toStdString());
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

void Cloud::stop() {
    m_process.closeWriteChannel();
    m_process.waitForFinished(patienceMs);
}

void Cloud::fail(std::initializer_list<Json::Member> faults) const {
    writeFileAtomically(m_folder.path() / "faults.json", Json(Json::Object(faults)).dump());
}

void Cloud::refuse(const std::string& pattern, int status, const std::string& message) const {
    fail({{"refuse", Json::object({{pattern, Json::array({status, message})}})}});
}

std::vector<fs::path> Cloud::machines() const {
    return {fs::directory_iterator(m_folder.path() / "machines"), {}};
}

std::vector<Json> Cloud::requests(std::string_view end) const {
    std::vector<Json> found;
    const fs::path log = m_folder.path() / "requests.jsonl";
    for (const std::string& line : split(fs::exists(log) ? readFile(log, 1 << 24) : "", '\n')) {
        if (!line.empty() && Json::parse(line)["line"].str().ends_with(end)) {
            found.push_back(Json::parse(line));
        }
    }
    return found;
}

} // namespace nodgate::test
