#include "app/cli/session.h"
#include "core/terminal/plain_text.h"

namespace nodgate::cli {
namespace {

int printTranscript(const Arguments& arguments) {
    rpc::Client daemon = connect();
    terminal::PlainText plain;
    readOutput(daemon, arguments.operands[0], arguments.has("follow"),
               [&plain](std::string_view bytes) { print(plain.feed(bytes)); });
    print(plain.finish());
    return 0;
}

const bool transcriptVerb = add({"transcript",
                                 "RUN",
                                 "Print all of a run's output so far, as plain text",
                                 {{"follow", nullptr, "Go on until the run ends", 'f'}},
                                 printTranscript});

} // namespace
} // namespace nodgate::cli
