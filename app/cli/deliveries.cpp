#include "app/cli/deliveries.h"

#include "core/base/clock.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "core/telemetry/ocsf.h"

namespace nodgate::cli {

std::string absoluteValue(const Arguments& arguments, const std::string& name) {
    const std::string path = arguments.value(name);
    return path.empty() ? "" : fs::absolute(path).lexically_normal().string();
}

std::vector<std::string> withDeliveryHeadings(std::vector<std::string> row) {
    row.insert(row.end(), {"SENT", "DROPPED", "BACKLOG", "LAST ERROR"});
    return row;
}

std::vector<std::string> withDeliveryCells(std::vector<std::string> row, const Json& delivery) {
    const std::string& error = delivery["error"].str();
    row.insert(row.end(), {delivery["sent"].dump(), delivery["dropped"].dump(), delivery["backlog"].dump(),
                           error.empty() ? "" : formatTime(delivery["error_ms"].integer()) + " " + error});
    return row;
}

void printTelemetry(const Arguments& arguments, const Json& status) {
    Table rows{withDeliveryHeadings({"WHAT", "TO"})};
    for (const Json& delivery : status["deliveries"].items()) {
        const std::string& name = delivery["name"].str();
        rows.push_back(
            withDeliveryCells({name, status[name == "ocsf" ? "ocsf_file" : "endpoint"].str()}, delivery));
    }
    if (arguments.has("json")) {
        print(status.dump() + "\n");
    } else if (rows.size() > 1) {
        printTable(rows);
    } else if (status["problem"].str().empty()) {
        tell("telemetry is off. `nodgate telemetry set --endpoint URL` turns it on.");
    }
    if (!status["problem"].str().empty()) {
        throw badInput(status["problem"].str());
    }
}

Json runOrWorkflow(rpc::Client& daemon, const std::string& name) {
    try {
        return daemon.call("run.get", about(name)).head;
    } catch (const Error& noRun) {
        try {
            return daemon.call("workflow.get", Json::object({{"workflow", name}})).head;
        } catch (const Error&) {
            throw refused(noRun.what(), noRun.remedy());
        }
    }
}

void printOcsf(const Json& record) {
    telemetry::Reader reader(Paths::fromEnvironment().database());
    for (const std::string& chain : telemetry::chainsOf(record)) {
        reader.readChain(chain, [](const auto& entries) { print(telemetry::ocsfLines(entries)); });
    }
}

} // namespace nodgate::cli
