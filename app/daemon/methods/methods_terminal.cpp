// Watching a run's terminal, and typing in it.

#include "app/daemon/methods/methods.h"
#include "app/daemon/terminal/key_lane.h"
#include "app/daemon/terminal/screen_replay.h"

#include <fcntl.h>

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

/// A client has one replay at a time, which no other client sees.
void seekTerminal(const Invocation& in) {
    const Run& run = in.run();
    if (!in.params["ms"].isInt() || in.params["ms"].integer() < 0) {
        throw badInput("`ms` is not a time", "Give whole milliseconds since the run's start.");
    }
    std::shared_ptr<ScreenReplay>& replay = in.connection.replay;
    if (!replay || !replay->serves(run.id())) {
        replay = std::make_shared<ScreenReplay>(in.supervisor.services().store, run.id());
    }
    replay->seek(in.params["ms"].integer(), in.params["text"].boolean(), in.call);
}

void openKeyLane(const Invocation& in) {
    Fd pipe = checkedPipeEnd(in.connection.link->takeAttached(), O_RDONLY);
    in.connection.keys = std::make_shared<KeyLane>(std::move(pipe), in.run().execution().console().typist());
    in.call.reply();
}

void openFrameLane(const Invocation& in) {
    const Fd pipe = checkedPipeEnd(in.connection.link->takeAttached(), O_WRONLY);
    Run& run = in.run();
    if (!in.connection.watched.contains(run.id())) {
        throw badInput("the client does not watch run " + run.id(), "Call terminal.watch first.");
    }
    run.screen().addLane(pipe);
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
             Console& console = in.run().execution().console();
             console.write(in.body);
             in.call.reply(Json::object({{"unread", console.unreadInput()}}));
         }},
        {"terminal.input",
         [](In in) {
             in.run().execution().console().screen()->input(in.params["input"]);
             in.call.reply();
         }},
        {"terminal.keyLane", openKeyLane},
        {"terminal.frameLane", openFrameLane},
        {"terminal.resize", resizeTerminal},
        {"terminal.text", sendScreenText},
        {"terminal.seek", seekTerminal},
        {"terminal.endReplay",
         [](In in) {
             in.connection.replay.reset();
             in.call.reply();
         }},
    };
}

} // namespace nodgate::server
