#include "core/identity/approval.h"

namespace nodgate::identity {

Json signApproval(const SigningKey& key, const Approved& what, const std::string& by,
                  const std::string& run) {
    return signStatement(key, Purpose::Approval, "approval",
                         Json::object({{"workflow", what.workflow},
                                       {"node", what.node},
                                       {"artifact", what.artifact},
                                       {"sha256", what.sha256},
                                       {"by", by},
                                       {"run", run}}));
}

std::string approvalProblem(const Json& approval, std::string_view signer, const Approved& what) {
    const std::string subject = "the approval of " + what.artifact + " by " + what.node;
    if (approval.isNull()) {
        return subject + " is missing";
    }
    if (!isStatement(approval, signer, Purpose::Approval, "approval")) {
        return subject + " is forged or altered: it lacks the approver's signature";
    }
    if (approval["workflow"].str() != what.workflow || approval["node"].str() != what.node ||
        approval["artifact"].str() != what.artifact) {
        return subject + " was given for another workflow, node or artifact";
    }
    if (approval["sha256"].str() != what.sha256) {
        return subject + " is for other bytes: " + approval["sha256"].str() + " was approved, and this is " +
               what.sha256;
    }
    return {};
}

} // namespace nodgate::identity
