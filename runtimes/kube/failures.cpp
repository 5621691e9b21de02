#include "runtimes/kube/failures.h"

#include "core/base/text.h"

#include <algorithm>

namespace nodgate::kube {
namespace {

/// Leaves out kubectl's warnings and its log lines.
std::string complaintIn(std::string_view errors) {
    std::vector<std::string> lines;
    for (const std::string& line : split(errors, '\n')) {
        if (!isLogLine(line) && !line.starts_with("Warning:") && !trimmed(line).empty()) {
            lines.emplace_back(trimmed(line));
        }
    }
    return lines.empty() ? "kubectl gave no reason" : elided(join(lines, " "), 700);
}

} // namespace

Error explain(const Place& place, std::string_view errors) {
    const std::string said = complaintIn(errors);
    const auto has = [&said](std::initializer_list<std::string> marks) {
        return std::ranges::any_of(
            marks, [&said](const std::string& mark) { return said.find(mark) != std::string::npos; });
    };
    const auto error = [&said](const std::string& cause, const std::string& remedy) {
        return cannotStart(cause + ": " + said, remedy);
    };
    const std::string context = "context " + place.context;
    const std::string space = "namespace " + place.space;

    if (has({"context \"" + place.context + "\" does not exist", "context was not found"})) {
        return cannotStart(
            "your kubeconfig has no " + context,
            "`kubectl config get-contexts` lists those that it has; KUBECONFIG names another file.");
    }
    if (has({"error loading config file", "invalid configuration", "Error in configuration"})) {
        return error("kubectl cannot use your kubeconfig",
                     "Mend the file; `kubectl config view` shows the same fault.");
    }
    if (has({"unknown flag"})) {
        return error("kubectl is too old", "Install kubectl 1.30 or later.");
    }
    if (has({"namespaces \"" + place.space + "\" not found"})) {
        return cannotStart("the cluster of " + context + " has no " + space,
                           "Name another, or make it with `kubectl create namespace " + place.space + "`.");
    }
    if (has({"exceeded quota", "failed quota", "for quota", "usage per Container", "usage per Pod",
             "request ratio per"})) {
        return error("the quota or limit range of " + space + " refuses the run",
                     "Ask for less with --cpus and --memory, end other runs, or have the limit raised.");
    }
    if (has({"is forbidden: User"})) {
        return error(
            "your account lacks a right in " + space,
            "Check that the namespace exists, and have the role of docs/kubernetes.md bound to you there.");
    }
    if (has({"(Forbidden)", " is forbidden", "denied the request", "denied request", " is invalid"})) {
        return error("the cluster does not admit the run",
                     "Use another namespace, or ask the cluster's administrator.");
    }
    if (has({"x509:", "failed to verify certificate"})) {
        return error("the certificate of the cluster of " + context + " is not trusted",
                     "Get a fresh kubeconfig from the cluster's owner, and check this machine's clock.");
    }
    // With no credential at all, kubectl asks for a name and meets the end of its input.
    if (has({"(Unauthorized)", "must be logged in", "getting credentials", "remote error: tls"}) ||
        said == "error: EOF") {
        return error("the credential of " + context + " is missing or refused",
                     "Log in again, until `kubectl auth whoami` works with that context and asks nothing.");
    }
    if (has({"Unable to connect to the server", "The connection to the server", "deadline exceeded",
             "Timeout exceeded"})) {
        return error("cannot reach the cluster of " + context,
                     "Check the network and the server's address; `kubectl cluster-info` tries the same.");
    }
    if (has({"(NotFound): pods", "container not found", "completed pod"})) {
        return podGone();
    }
    return error("kubectl failed", "`kubectl get events` in " + space + " may tell more.");
}

Error podGone() {
    return cannotStart("the run's pod is gone", "It was deleted, evicted or out of memory, or its time to "
                                                "live ran out. Resume the run to get a new one.");
}

bool isLogLine(std::string_view line) {
    return line.size() > 9 && line[5] == ' ' && line[8] == ':' && parseInteger(line.substr(1, 4));
}

bool isNotFound(std::string_view errors) {
    return errors.find("Error from server (NotFound)") != std::string_view::npos;
}

} // namespace nodgate::kube
