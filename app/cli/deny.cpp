#include "app/cli/session.h"

namespace nodgate::cli {
namespace {

int deny(const Arguments& arguments) {
    connect().call("approval.answer", Json::object({{"approval", arguments.operands[0]},
                                                    {"verdict", "deny"},
                                                    {"note", arguments.value("note")}}));
    return 0;
}

const bool denyVerb =
    add({"deny", "ID", "Refuse a waiting request", {{"note", "TEXT", "A note that the agent reads"}}, deny});

} // namespace
} // namespace nodgate::cli
