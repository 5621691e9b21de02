// Watching a run's terminal, and typing in it.

#include "app/daemon/methods.h"

namespace nodgate::server {
namespace {

void sendScreenText(const Invocation& in) {
    Run& run = in.run();
    run.screen().readText([call = in.call, &run](const std::optional<std::string>& text) {
        if (!text) {
            call.fail(refused("the screen cannot be drawn", "`nodgate transcript` has the output."));
            return;
        }
        call.reply(Json::object(), *text);
        run.releaseIdleScreen();
    });
}

/// An ended run keeps the size that it had.
void resizeTerminal(const Invocation& in) {
    if (Run& run = in.run(); run.running()) {
        run.execution().console().resize(sizeFromJson(in.params));
    }
    in.call.reply();
}

} // namespace

MethodTable terminalMethods() {
    using In = const Invocation&;
    return {
        {"terminal.watch",
         [](In in) {
             in.server.watch(in.connection, in.run());
             in.call.reply();
         }},
        {"terminal.unwatch",
         [](In in) {
             in.server.unwatch(in.connection, in.run());
             in.call.reply();
         }},
        {"terminal.write",
         [](In in) {
             in.run().execution().console().write(in.body);
             in.call.reply();
         }},
        {"terminal.input",
         [](In in) {
             in.run().execution().console().screen()->input(in.params["input"]);
             in.call.reply();
         }},
        {"terminal.resize", resizeTerminal},
        {"terminal.text", sendScreenText},
    };
}

} // namespace nodgate::server
