#include "core/proxy/tools/message_subject.h"

namespace nodgate::proxy {

policy::Decision decideOn(Services& services, const Consignment& consignment) {
    return services.judge.decide({PeerMessage{consignment.peer.seenBy(services.post.account().card),
                                              consignment.letter.text, consignment.received}});
}

rpc::Message describeMessage(Services& services, const Consignment& consignment,
                             const policy::Decision& decision) {
    const post::Card& own = services.post.account().card;
    const post::Card& peer = consignment.peer;
    const Concealer concealer = services.concealer(decision.findings);
    Json findings = Json::array();
    for (Finding finding : decision.findings) {
        finding.detail = concealer.text(finding.detail);
        findings.push(finding.toJson());
    }
    const bool in = consignment.received;
    // A grant is for this very peer, so it names more than a name that another run could have too.
    const std::string place = peer.title() + (peer.workflow.empty() ? " (run " + peer.run + ")"
                                                                    : " (workflow " + peer.workflow + ")");
    rpc::Message message{Json::object({{"kind", "message"},
                                       {"summary", (in ? "Message from " : "Message to ") + peer.title()},
                                       {"verdict", verdictName(decision.verdict)},
                                       {"rule", decision.rule},
                                       {"reason", concealer.text(decision.reason)},
                                       {"findings", findings},
                                       {"host", place},
                                       {"digest", consignment.digest},
                                       {"body_size", consignment.letter.text.size()},
                                       {"message", consignment.letter.id},
                                       {"direction", in ? "in" : "out"},
                                       {"from", (in ? peer : own).title()},
                                       {"to", (in ? own : peer).title()},
                                       {"identity", peer.identity},
                                       {"tier", peer.tier}})};
    if (consignment.span) {
        message.head.set("trace", consignment.span->toJson());
    }
    if (decision.verdict == Verdict::Ask) {
        message.head.set("also_asking", Json::strings(decision.alsoAsking));
        message.body = concealer.payload(consignment.letter.text);
    }
    return message;
}

} // namespace nodgate::proxy
