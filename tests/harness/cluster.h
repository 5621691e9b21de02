#pragma once

#include "tests/support/process.h"
#include "tests/support/test.h"

namespace nodgate::test {

/// A real one-node Kubernetes cluster, started by tests/kube/cluster. It ends with the object.
class Cluster {
public:
    static constexpr const char* image = "localhost/nodgate-test:1";
    /// That of a user with the role of docs/kubernetes.md in each namespace that space() made.
    static constexpr const char* context = "arn:test:cluster/dev@home";

    /// Why none can run here; empty where one can.
    static std::string obstacle();

    Cluster();
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;
    ~Cluster();

    /// PATH and KUBECONFIG. The other contexts are admin, nobody, expired, anonymous and untrusted.
    const std::map<std::string, std::string>& environment() const { return m_environment; }
    /// Adds the same to an environment that may have a PATH of its own.
    void equip(std::map<std::string, std::string>& environment) const;
    /// Cuts every connection to the API server that is open now.
    void dropConnections();

    /// Makes a namespace at the restricted Pod Security level, and returns its target. NetworkPolicies
    /// are enforced there unless the name begins with "lax"; with "dark", pods have no network at all.
    std::string space(const std::string& name) const;
    /// Standard output of the administrator's kubectl; throws unless it exits with 0.
    std::string kubectl(std::vector<std::string> arguments, const std::string& input = {}) const;
    /// The Jobs, pods and NetworkPolicies of a namespace, a line each.
    std::string objects(const std::string& name) const;

private:
    TempDir m_folder;
    QProcess m_process;
    std::map<std::string, std::string> m_environment;
};

} // namespace nodgate::test
