#include "app/cli/recorded_run.h"

#include "app/cli/session.h"

namespace nodgate::cli {

RecordedRun RecordedRun::fetch(const std::string& run) {
    rpc::Client daemon = connect();
    Json params = about(run);
    RecordedRun recorded{.policy = policy::parse(daemon.call("run.policy", params).body, "the run's policy"),
                         .sealed = daemon.call("run.get", params).head["sealed"].boolean()};
    for (;;) {
        const rpc::Message page = daemon.call("run.receipts", params);
        const Json::Array& receipts = page.head["receipts"].items();
        if (receipts.empty()) {
            return recorded;
        }
        for (const Json& receipt : receipts) {
            recorded.history.add(receipt);
        }
        params.set("after", receipts.back()["seq"]);
    }
}

void printDraft(const drafting::Draft& draft) {
    print(policy::canonicalText(draft.policy));
    for (const std::string& note : draft.notes) {
        tell(note);
    }
}

} // namespace nodgate::cli
