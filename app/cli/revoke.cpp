#include "app/cli/session.h"
#include "core/base/text.h"

namespace nodgate::cli {
namespace {

int revokeGrant(const Arguments& arguments) {
    const Json reply = connect().call("grant.revoke", Json::object({{"grant", arguments.operands[0]}})).head;
    print("Revoked: " + revealed(reply["grant"]["what"].str()) + "\n");
    if (!reply["warning"].str().empty()) {
        tell(reply["warning"].str());
    }
    return 0;
}

const bool revokeVerb = add({"revoke", "ID", "End a grant at once, in live runs too", {}, revokeGrant});

} // namespace
} // namespace nodgate::cli
