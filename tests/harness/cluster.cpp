#include "tests/harness/cluster.h"

#include "core/base/paths.h"
#include "runtimes/process/child.h"
#include "tests/harness/far_side.h"

#include <unistd.h>

namespace nodgate::test {
namespace {

constexpr const char* kubePrograms = NODGATE_BUILD_DIR "/kube";

/// A user's wish to be asked before each deletion must not stop a clean-up.
constexpr const char* preferences = R"(apiVersion: kubectl.config.k8s.io/v1beta1
kind: Preference
defaults: [{command: delete, options: [{name: interactive, default: "true"}]}]
)";

std::string documentedRole() {
    const std::string page = readFile(NODGATE_SOURCE_DIR "/docs/kubernetes.md", 1 << 20);
    const std::size_t begin = page.find("apiVersion: rbac");
    return page.substr(begin, page.find("```", begin) - begin);
}

std::string kubeconfig(const Json& started, const fs::path& certificate) {
    const std::string server = "server: 'https://127.0.0.1:" + started["port"].dump() + "'";
    std::string text = "clusters:\n- {name: own, cluster: {" + server + ", certificate-authority: '" +
                       certificate.string() + "'}}\n- {name: untrusted, cluster: {" + server +
                       "}}\nusers:\n- {name: expired, user: {token: old}}\n";
    for (const auto& [user, token] : started["tokens"].members()) {
        text += "- {name: " + user + ", user: {token: " + token.dump() + "}}\n";
    }
    return text + "contexts:\n- {name: '" + Cluster::context + R"(', context: {cluster: own, user: developer}}
- {name: admin, context: {cluster: own, user: admin}}
- {name: nobody, context: {cluster: own, user: nobody}}
- {name: expired, context: {cluster: own, user: expired}}
- {name: anonymous, context: {cluster: own}}
- {name: untrusted, context: {cluster: untrusted, user: developer}}
)";
}

class KubeFarSide : public FarSide {
public:
    std::vector<std::string> options() const override {
        return {"--remote", m_target, "--image", Cluster::image};
    }
    void equip(std::map<std::string, std::string>& environment) const override {
        m_cluster.equip(environment);
    }

private:
    Cluster m_cluster;
    std::string m_target = m_cluster.space("suite");
};

[[maybe_unused]] const bool kubeRowAdded =
    FarSide::add("remote-k8s", [] { return std::make_unique<KubeFarSide>(); });

} // namespace

std::string Cluster::obstacle() {
    if (::geteuid() != 0) {
        return "only root can give a cluster its range of user ids";
    }
    if (!fs::exists(fs::path(kubePrograms) / "bin/kubelet") ||
        runtime::findOnPath("containerd", "/usr/bin:/usr/local/bin").empty()) {
        return "Kubernetes or containerd is missing; `installers/quickstart.sh test` installs them with "
               "micromamba and apt";
    }
    return {};
}

Cluster::Cluster() {
    const fs::path folder = m_folder.path() / "cluster";
    fs::create_directory(folder);
    outputOf({.arguments = {NODGATE_SOURCE_DIR "/tests/harness/image.sh"}, .directory = folder});
    start(m_process,
          {.arguments = {"/usr/bin/python3", "-B", fs::path(NODGATE_SOURCE_DIR) / "tests/kube/cluster",
                         kubePrograms, folder}});
    while (!m_process.canReadLine()) {
        if (!m_process.waitForReadyRead(180'000)) {
            throw refused("the cluster did not start: " + finish(m_process).err);
        }
    }
    const Json started = Json::parse(m_process.readLine().toStdString());
    // kubectl alone: the conda environment holds other programs too.
    fs::create_directory(m_folder.path() / "bin");
    fs::create_symlink(fs::path(kubePrograms) / "bin/kubectl", m_folder.path() / "bin/kubectl");
    m_environment = {
        {"PATH", (m_folder.path() / "bin").string() + ":" + environmentValue("PATH")},
        {"KUBECONFIG", m_folder.write("kubeconfig", kubeconfig(started, folder / "ca.crt"), 0600)},
        {"KUBECACHEDIR", m_folder.path() / "cache"},
        {"KUBERC", m_folder.write("kuberc", preferences)}};
}

Cluster::~Cluster() {
    finish(m_process);
}

void Cluster::equip(std::map<std::string, std::string>& environment) const {
    if (environment.contains("PATH")) {
        environment["PATH"].insert(0, m_folder.path() / "bin:");
    }
    environment.insert(m_environment.begin(), m_environment.end());
}

void Cluster::dropConnections() {
    m_process.write("drop\n");
    if (!m_process.waitForReadyRead(60'000) || m_process.readAllStandardOutput().trimmed().toInt() == 0) {
        throw refused("the cluster had no connection to drop");
    }
}

std::string Cluster::space(const std::string& name) const {
    kubectl({"create", "--namespace", name, "--validate=false", "-f", "-"},
            "apiVersion: v1\nkind: Namespace\nmetadata: {name: " + name +
                R"(, labels: {pod-security.kubernetes.io/enforce: restricted}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: nodgate}
roleRef: {kind: Role, name: nodgate}
subjects: [{kind: User, name: developer}]
---
)" + documentedRole());
    return std::string("k8s://") + context + "/" + name;
}

std::string Cluster::kubectl(std::vector<std::string> arguments, const std::string& input) const {
    arguments.insert(arguments.begin(), {m_folder.path() / "bin/kubectl", "--context=admin"});
    return outputOf({.arguments = arguments, .input = input, .environment = m_environment});
}

std::string Cluster::objects(const std::string& name) const {
    return kubectl({"get", "jobs,pods,networkpolicies", "--namespace", name, "-o", "name"});
}

} // namespace nodgate::test
