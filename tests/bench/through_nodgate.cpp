#include "core/base/digest.h"
#include "core/base/paths.h"
#include "core/policy/policy.h"
#include "tests/bench/contenders.h"
#include "tests/bench_support/machine.h"
#include "tests/bench_support/programs.h"

#include <algorithm>
#include <fstream>

namespace nodgate::bench {
namespace {

std::string policyFor(const Upstream& upstream, const Terms& terms) {
    Json rules = Json::array();
    const std::size_t usual = policy::load("balanced", {}).network.rules.size() + 1;
    for (std::size_t index = 0; index < usual * (terms.ruleFactor - 1); ++index) {
        const std::string host = "service-" + std::to_string(index) + ".test";
        rules.push(Json::object({{"host", index % 4 == 0 ? "*." + host : host},
                                 {"methods", Json::array({"GET"})},
                                 {"paths", Json::array({"/items/**"})},
                                 {"verdict", "allow"}}));
    }
    const Json here = Json::array({"127.0.0.1"});
    rules.push(Json::object(
        {{"host", "127.0.0.1"}, {"ports", Json::array({upstream.port()})}, {"verdict", "allow"}}));
    const Json network = Json::object({{"rules", rules},
                                       {"trust", Json::array({upstream.caFile().string()})},
                                       {"providers", terms.provider ? here : Json::array()}});
    const Json secrets = Json::array({Json::object({{"env", keyVariable}, {"hosts", here}})});
    return "version: 1\nextends: balanced\nnetwork: " + network.dump() + "\nsecrets: " + secrets.dump() +
           "\n";
}

class ThroughNodgate : public Contender {
public:
    ThroughNodgate(const fs::path& folder, Upstream& upstream, const Terms& terms)
        : Contender("nodgate", upstream), m_product(folder), m_policy(folder / "policy.yaml"),
          m_daemon(m_product.daemon()) {
        writeFile(m_policy, policyFor(upstream, terms));
    }

private:
    Tally carry(const Load& load) override {
        const std::string run = "bench-" + std::to_string(++m_runs);
        std::vector<std::string> words{"run",
                                       "--name",
                                       run,
                                       "--repo",
                                       m_product.repository(),
                                       "--policy",
                                       m_policy,
                                       "--unattended",
                                       "--",
                                       siblingProgram("nodgate-bench")};
        std::ranges::copy(load.errand(m_upstream.port()), std::back_inserter(words));
        const fs::path output = m_product.command(words, {{keyVariable, "key-" + randomHex(24)}});
        const Tally tally = Tally::fromJson(Json::parse(readFile(output, 1 << 20)));
        checkReceipts(run, tally.requests);
        return tally;
    }

    std::vector<pid_t> processes() const override {
        return {childrenNamed(m_daemon, "nodgate-gate").at(0), m_daemon};
    }

    void checkReceipts(const std::string& run, std::int64_t requests) const {
        std::int64_t allowed = 0;
        std::ifstream events(m_product.command({"events", run, "--json"}));
        for (std::string line; std::getline(events, line);) {
            const Json receipt = Json::parse(line);
            allowed += receipt["kind"].str() == "http" && receipt["verdict"].str() == "allow" ? 1 : 0;
        }
        if (allowed != requests) {
            throw refused(std::to_string(requests) + " requests have " + std::to_string(allowed) +
                          " receipts");
        }
    }

    Nodgate m_product;
    fs::path m_policy;
    pid_t m_daemon;
    int m_runs = 0;
};

} // namespace

std::unique_ptr<Contender> throughNodgate(Bench& bench, Upstream& upstream, const Terms& terms) {
    return std::make_unique<ThroughNodgate>(bench.folder / randomHex(4), upstream, terms);
}

} // namespace nodgate::bench
