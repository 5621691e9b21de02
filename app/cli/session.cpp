#include "app/cli/session.h"

#include "core/rpc/control_socket.h"

namespace nodgate::cli {

rpc::Client connect(std::string_view clientName) {
    return {rpc::connectOrStartDaemon(Paths::fromEnvironment()), clientName};
}

rpc::Client connectToStart() {
    try {
        return connect();
    } catch (const Error& error) {
        throw cannotStart(error.what(), error.remedy());
    }
}

Json about(const std::string& run) {
    return Json::object({{"run", run}});
}

void tellWarnings(const Json& run, std::size_t from) {
    const Json::Array& warnings = run["warnings"].items();
    for (std::size_t index = from; index < warnings.size(); ++index) {
        tell("warning: " + warnings[index].str());
    }
}

int awaitStatus(rpc::Client& daemon, const std::string& run) {
    const Json ended = daemon.call("run.wait", about(run)).head;
    if (!ended["error"].str().empty()) {
        tell(ended["error"].str());
    }
    return static_cast<int>(ended["exit_code"].integer(1));
}

void readOutput(rpc::Client& daemon, const std::string& run, bool follow,
                const std::function<void(std::string_view)>& take) {
    Json params = about(run).set("follow", follow);
    for (;;) {
        const rpc::Message page = daemon.call("run.output", params);
        if (page.body.empty()) {
            return;
        }
        take(page.body);
        params.set("after", page.head["cursor"]);
    }
}

} // namespace nodgate::cli
