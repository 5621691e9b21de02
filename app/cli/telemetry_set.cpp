#include "app/cli/deliveries.h"
#include "core/base/text.h"

namespace nodgate::cli {
namespace {

int configureTelemetry(const Arguments& arguments) {
    if (arguments.options.size() == arguments.options.count("json")) {
        throw badInput("there is nothing to set", "Give --endpoint URL or --ocsf-file FILE.");
    }
    Json params = Json::object({{"env", rpc::environmentToJson()}});
    for (const char* name : {"endpoint", "service"}) {
        params.set(name, arguments.has(name) ? arguments.value(name) : Json());
    }
    for (const char* name : {"trust", "ocsf-file"}) {
        params.set(replaced(name, "-", "_"), arguments.has(name) ? absoluteValue(arguments, name) : Json());
    }
    if (arguments.has("decisions")) {
        const std::string word = toLower(arguments.value("decisions"));
        if (word != "on" && word != "off") {
            throw badInput("--decisions takes on or off", "Give one of the two.");
        }
        params.set("decisions", word == "on");
    }
    Json headers = Json::object();
    for (const std::string& header : arguments.values("header")) {
        const std::size_t mark = header.find_first_of("=:");
        if (mark == std::string::npos) {
            throw badInput("--header takes NAME=VALUE", "NAME= alone removes the header.");
        }
        std::string value(trimmed(header.substr(mark + 1)));
        // In the file, a relative path would start from the file's own folder.
        if (const std::size_t at = value.find("${file:");
            at != std::string::npos && value[at + 7] != '/' && value[at + 7] != '~') {
            value.insert(at + 7, fs::current_path().string() + "/");
        }
        headers.set(trimmed(std::string_view(header).substr(0, mark)), value);
    }
    printTelemetry(arguments, connect().call("telemetry.set", params.set("headers", headers)).head);
    return 0;
}

Option unsettable(Option option) {
    option.emptyUnsets = true;
    return option;
}

const bool telemetrySetVerb = add(
    {"telemetry set",
     "",
     "Choose where spans, decisions and events go; an empty value unsets",
     {unsettable({"endpoint", "URL", "An OTLP/HTTP collector, such as http://localhost:4318"}),
      {"header", "NAME=VALUE", "A header for it, which may hold ${secret:NAME} or ${file:PATH}; repeatable"},
      unsettable(trustOption),
      unsettable({"service", "NAME", "The service's name in traces; by default nodgate"}),
      {"decisions", "on|off", "Whether decisions go too, as logs; by default on"},
      unsettable({"ocsf-file", "FILE", "Append every event to this file, as OCSF"}),
      jsonOption},
     configureTelemetry});

} // namespace
} // namespace nodgate::cli
