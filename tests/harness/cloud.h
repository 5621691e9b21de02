#pragma once

#include "tests/support/process.h"
#include "tests/support/test.h"

namespace nodgate::test {

/// E2B and Daytona on loopback, as tests/hosted/mock plays them. Their machines really run commands, in
/// bubblewrap. They are also the rows "remote-e2b" and "remote-daytona" of the shared runtime suite.
class Cloud {
public:
    static constexpr const char* key = "e2b_5ec2e75ec2e75ec2e75ec2e75ec2e75ec2e70000";

    /// With `tls`, the certificate is for 127.0.0.1 and for E2B's sandboxes under e2b.localhost.
    explicit Cloud(bool tls = false);
    Cloud(const Cloud&) = delete;
    Cloud& operator=(const Cloud&) = delete;
    ~Cloud() { stop(); }

    /// The keys, and every address, so that no real service is asked.
    std::map<std::string, std::string> environment;

    void stop();
    /// Replaces what goes wrong from now on.
    void fail(std::initializer_list<Json::Member> faults) const;
    /// Answers each request whose "METHOD PATH" matches `pattern` with an error.
    void refuse(const std::string& pattern, int status, const std::string& message) const;

    /// The root of each living sandbox.
    std::vector<fs::path> machines() const;
    /// The `line` and `body` of each request to an API whose line ends with `end`.
    std::vector<Json> requests(std::string_view end = {}) const;

private:
    TempDir m_folder;
    QProcess m_process;
};

} // namespace nodgate::test
