#include "app/daemon/methods.h"

namespace nodgate::server {

void dispatch(const std::string& method, const Invocation& invocation) {
    static const MethodTable all = [] {
        MethodTable table = controlMethods();
        table.merge(evidenceMethods());
        table.merge(terminalMethods());
        return table;
    }();
    const auto found = all.find(method);
    if (found == all.end()) {
        throw badInput("the running daemon has no method \"" + method + "\"",
                       "It may be older than this program: `nodgate daemon stop` ends it.");
    }
    found->second(invocation);
}

} // namespace nodgate::server
