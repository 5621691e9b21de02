#include "app/cli/session.h"
#include "core/base/text.h"
#include "core/rpc/control_socket.h"

namespace nodgate::cli {
namespace {

void printApiStatus(const Arguments& arguments, const Json& status) {
    const std::string words = status["enabled"].boolean() ? "The API is at " + status["url"].str() +
                                                                "/v1. `nodgate api token` prints its token."
                                                          : "The API is off. `nodgate api start` starts it.";
    print((arguments.has("json") ? status.dump() : words) + "\n");
}

/// Never starts the daemon: without one, there is no API.
Json askAboutApi(const char* method) {
    Fd socket = rpc::connectToDaemon(Paths::fromEnvironment());
    return socket ? rpc::Client(std::move(socket), "cli").call(method).head
                  : Json::object({{"enabled", false}, {"url", nullptr}, {"port", nullptr}, {"pid", nullptr}});
}

void launchApi(const Arguments& arguments, const Fd& tie) {
    const Json params = Json::object({{"port", parseInteger(arguments.value("port", "0")).value_or(-1)},
                                      {"cwd", fs::current_path().string()},
                                      {"env", rpc::environmentToJson()}});
    printApiStatus(arguments, connect().call("api.start", params, {}, tie.get()).head);
}

int startApi(const Arguments& arguments) {
    launchApi(arguments, Fd());
    return 0;
}

int serveApi(const Arguments& arguments) {
    auto [ours, theirs] = socketPair();
    launchApi(arguments, theirs);
    theirs.reset();
    rpc::Channel(std::move(ours)).receive();
    tell("the API was stopped, or its daemon has ended.");
    return 1;
}

int stopApi(const Arguments& /*arguments*/) {
    askAboutApi("api.stop");
    return 0;
}

int showApi(const Arguments& arguments) {
    const Json status = askAboutApi("api.status");
    printApiStatus(arguments, status);
    return status["enabled"].boolean() ? 0 : 1;
}

int printApiToken(const Arguments& arguments) {
    const Json reply = connect().call("api.token", Json::object({{"rotate", arguments.has("rotate")}})).head;
    print((arguments.has("json") ? reply.dump() : reply["token"].str()) + "\n");
    return 0;
}

const Option apiPortOption{"port", "N", "The port on 127.0.0.1; by default a free one"};

const bool apiStartVerb =
    add({"api start", "", "Serve the REST API until the daemon ends", {apiPortOption, jsonOption}, startApi});
const bool apiServeVerb = add({"api serve",
                               "",
                               "Serve the REST API for as long as this command runs",
                               {apiPortOption, jsonOption},
                               serveApi});
const bool apiStopVerb = add({"api stop", "", "End the REST API; its runs go on", {}, stopApi});
const bool apiStatusVerb = add({"api status", "", "Say where the REST API is", {jsonOption}, showApi});
const bool apiTokenVerb =
    add({"api token",
         "",
         "Print the REST API's bearer token",
         {{"rotate", nullptr, "Make a new one; the old one stops working at once"}, jsonOption},
         printApiToken});

} // namespace
} // namespace nodgate::cli
