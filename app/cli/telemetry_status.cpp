#include "app/cli/deliveries.h"

namespace nodgate::cli {
namespace {

int showTelemetry(const Arguments& arguments) {
    printTelemetry(arguments, connect().call("telemetry.status").head);
    return 0;
}

const bool telemetryStatusVerb = add({"telemetry status",
                                      "",
                                      "Show what is exported, with its backlog and last error",
                                      {jsonOption},
                                      showTelemetry});

} // namespace
} // namespace nodgate::cli
