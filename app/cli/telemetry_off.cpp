#include "app/cli/session.h"

namespace nodgate::cli {
namespace {

int stopTelemetry(const Arguments& /*arguments*/) {
    connect().call("telemetry.set", Json::object({{"endpoint", ""}, {"ocsf_file", ""}}));
    return 0;
}

const bool telemetryOffVerb =
    add({"telemetry off", "", "Export nothing more, and forget the backlog", {}, stopTelemetry});

} // namespace
} // namespace nodgate::cli
