#include "app/cli/session.h"
#include "core/base/text.h"

namespace nodgate::cli {
namespace {

int approve(const Arguments& arguments) {
    connect().call("approval.answer", Json::object({{"approval", arguments.operands[0]},
                                                    {"verdict", "allow"},
                                                    {"scope", toLower(arguments.value("for", "once"))}}));
    return 0;
}

const bool approveVerb =
    add({"approve",
         "ID",
         "Let a waiting request through",
         {{"for", "once|run", "This request (the default), or also its like until the run ends"}},
         approve});

} // namespace
} // namespace nodgate::cli
