#include "app/cli/session.h"
#include "core/base/text.h"

namespace nodgate::cli {
namespace {

int printScreen(const Arguments& arguments) {
    const std::string text = connect().call("terminal.text", about(arguments.operands[0])).body;
    print(revealed(text, Layout::KeepLines) + (text.empty() || text.ends_with('\n') ? "" : "\n"));
    return 0;
}

const bool screenVerb = add({"screen", "RUN", "Print a run's current screen as text", {}, printScreen});

} // namespace
} // namespace nodgate::cli
