#include "runtimes/kube/kube.h"

#include "core/base/clock.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "runtimes/kube/checks.h"
#include "runtimes/kube/failures.h"
#include "runtimes/kube/kubectl.h"
#include "runtimes/kube/limits.h"
#include "runtimes/kube/network.h"
#include "runtimes/kube/objects.h"
#include "runtimes/kube/startup.h"

#include <unistd.h>

#include <chrono>
#include <thread>

namespace nodgate::kube {
namespace {

using provider::Lease;
using provider::Machine;
using provider::Order;

constexpr std::size_t largestCopy = 256 << 20;

/// The port behind the API's service, which anyone who has logged in may ask for.
std::int64_t apiPort(const Kubectl& kubectl) {
    const Json versions = kubectl.read("/api");
    const Json::Array& addresses = versions["serverAddressByClientCIDRs"].items();
    const std::string address = addresses.empty() ? "" : addresses.front()["serverAddress"].str();
    return parseInteger(address.substr(address.rfind(':') + 1)).value_or(6443);
}

void removeAll(const Kubectl& kubectl, const std::string& run) {
    using namespace std::chrono_literals;
    // The Job first: from here on the cluster finishes the work, should this process not.
    kubectl.remove(jobs, nameOf(run));
    kubectl.remove(policies, controlNameOf(run));
    // An agent must never outlive its deny-all policy.
    const auto end = std::chrono::steady_clock::now() + 30s;
    for (Json::Array left = podsOf(kubectl, run); !left.empty(); left = podsOf(kubectl, run)) {
        const Json& pod = left.front()["metadata"];
        if (!pod.has("deletionTimestamp")) {
            kubectl.remove(pods, pod["name"].str());
        }
        if (std::chrono::steady_clock::now() >= end) {
            throw cannotStart(
                "the pod " + pod["name"].str() + " is still there 30 seconds after its deletion",
                "Its node may be down. The cluster removes the pod and its NetworkPolicy when it can.");
        }
        std::this_thread::sleep_for(300ms);
    }
    kubectl.remove(policies, nameOf(run));
}

Json specChange(const char* key, std::int64_t value) {
    return Json::object({{"spec", Json::object({{key, value}})}});
}

void setDeadline(const Kubectl& kubectl, const std::string& run, const Json& job, std::int64_t seconds) {
    // Both times are this machine's, so it does not matter how far the cluster's clock is from it.
    const std::int64_t now = nowMs() / 1000;
    const std::int64_t made =
        parseInteger(job["metadata"]["annotations"][madeAnnotation].str()).value_or(now);
    kubectl.patch(jobs, nameOf(run),
                  specChange("activeDeadlineSeconds", std::max<std::int64_t>(now - made, 0) + 2 + seconds));
}

Machine build(const Kubectl& kubectl, const std::string& run, const Order& order, std::int64_t port) {
    const Json asked = runJob(run, order, nowMs() / 1000, longestStartSeconds + 300);
    const Json job = kubectl.create(jobs, asked);
    // Both before the pod, so its network changes only once, from the control's two ports to nothing.
    kubectl.create(policies, denyAllPolicy(run, job));
    kubectl.create(policies, controlPolicy(run, job, port));
    kubectl.patch(jobs, nameOf(run), specChange("parallelism", 1));
    const Json pod = awaitStart(kubectl, run, job);
    // The garbage collector then takes the policy only after the pod's last process.
    kubectl.patch(policies, nameOf(run),
                  Json::object({{"metadata", Json::object({{"ownerReferences", ownedBy(pod)}})}}));

    const std::string& name = pod["metadata"]["name"].str();
    Machine machine{.handle = name,
                    .folder = privateFolder,
                    .isolation = Machine::Isolation::Dedicated,
                    .network = shutNetwork(kubectl, run, name),
                    .resources = judgeLimits(order, kubectl.script(name, {limitsScript, "/sys/fs/cgroup"})),
                    .warnings = additions(asked["spec"]["template"], pod)};
    setDeadline(kubectl, run, job, order.ttlSeconds);
    return machine;
}

std::string podOf(const Kubectl& kubectl, const Lease& lease) {
    if (lease.handle.starts_with(nameOf(lease.run) + "-")) {
        return lease.handle;
    }
    const Json::Array found = podsOf(kubectl, lease.run);
    if (found.empty()) {
        throw podGone();
    }
    return found.front()["metadata"]["name"].str();
}

class KubeProvider : public provider::Provider {
public:
    Machine create(const Lease& lease, const Order& wanted) override {
        const Kubectl kubectl(Place::of(lease.target));
        const Order order = completed(wanted);
        const std::int64_t port = apiPort(kubectl);
        // An earlier start may have left objects. This also shows that new ones could be removed.
        removeAll(kubectl, lease.run);
        try {
            return build(kubectl, lease.run, order, port);
        } catch (const Error& failure) {
            try {
                removeAll(kubectl, lease.run);
            } catch (const Error&) {
                throw Error(failure.kind(), failure.what(),
                            failure.remedy() + " The clean-up failed too; the cluster removes " +
                                nameOf(lease.run) + " within 16 minutes.");
            }
            throw;
        }
    }

    int exec(const Lease& lease, const std::vector<std::string>& command, bool pty) override {
        const Sink errors = [](std::string_view bytes) { writeAll(STDERR_FILENO, bytes); };
        const Kubectl kubectl(Place::of(lease.target));
        // kubectl asks for a terminal only where its own input is one.
        const Fd terminal = pty && ::isatty(STDIN_FILENO) == 0 ? terminalOfInput() : Fd();
        try {
            return kubectl.exec(podOf(kubectl, lease), command, pty,
                                {.input = terminal ? terminal.get() : STDIN_FILENO, .errors = errors});
        } catch (const Error& error) {
            // Only the API's word counts: a kubelet that has just restarted may not find a living container.
            if (error.what() != std::string_view(podGone().what())) {
                throw;
            }
            const Json::Array found = podsOf(kubectl, lease.run);
            const std::optional<std::string> why = whyEnded(found.empty() ? Json() : found.front());
            if (!why) {
                throw cannotStart("the node does not find the run's pod", "Try again in a moment.");
            }
            writeAll(STDERR_FILENO, revealed(error.what() + *why) + "\n" + error.remedy() + "\n");
            return provider::machineGoneStatus;
        }
    }

    /// A dropped stream looks like the end of the input in the pod, so the size is checked there.
    int copyIn(const Lease& lease, const std::string& path, unsigned mode) override {
        const Kubectl kubectl(Place::of(lease.target));
        std::string bytes;
        provider::readFileToCopy([&bytes](std::string_view piece) {
            if (bytes.append(piece).size() > largestCopy) {
                throw badInput("the file to copy is larger than 256 MiB", "Put it in the image.");
            }
        });
        const char* script = R"(umask 077; part="$1.part$$"; { mkdir -p "${1%/*}/" && test ! -d "$1" && )"
                             R"(cat >"$part" && test $(wc -c <"$part") = "$3" && chmod "$2" "$part" && )"
                             R"(mv -f "$part" "$1" && echo copied || rm -f "$part"; } 2>&1; :)";
        const std::string said = kubectl.script(
            podOf(kubectl, lease), {script, path, provider::octalMode(mode), std::to_string(bytes.size())},
            bytes, 600);
        if (said != "copied\n") {
            throw cannotStart("cannot write " + path + " in the pod" + (said.empty() ? "" : ": ") +
                                  elided(trimmed(said), 300),
                              "Name a file in a folder of the run.");
        }
        return 0;
    }

    void renew(const Lease& lease, std::int64_t seconds) override {
        const Kubectl kubectl(Place::of(lease.target));
        const Json job = kubectl.get(jobs, nameOf(lease.run));
        if (job["status"]["active"].integer() == 0) {
            throw podGone();
        }
        setDeadline(kubectl, lease.run, job, seconds);
    }

    void destroy(const Lease& lease) override { removeAll(Kubectl(Place::of(lease.target)), lease.run); }

    std::vector<provider::Check> check(const std::optional<provider::Target>& target) override {
        return checks(target);
    }
};

} // namespace

std::unique_ptr<provider::Provider> makeProvider() {
    return std::make_unique<KubeProvider>();
}

} // namespace nodgate::kube
