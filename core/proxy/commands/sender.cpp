#include "core/proxy/commands/sender.h"

#include "core/proxy/services.h"

namespace nodgate::proxy {
namespace {

/// Where no start is watched, a pass finds its process only when that connects.
bool seeksPassHolder(const Services& services) {
    return !services.watchesStarts && services.clearances.awaitsSender();
}

} // namespace

std::string Sender::names() const {
    if (program.empty()) {
        return std::string(policy::unknownProgram);
    }
    return program + policy::programSeparator + script + policy::programSeparator + called;
}

bool SenderLookup::pending(Services& services, const std::function<void()>& onFound) {
    if (m_answered || m_inquiry) {
        return !m_answered;
    }
    if (!seeksPassHolder(services) && !services.clearances.hasSenders() &&
        !policy::namesPrograms(services.judge.policy())) {
        return false;
    }
    start(services, onFound);
    return true;
}

void SenderLookup::start(Services& services, const std::function<void()>& onFound) {
    const auto [from, to] = services.entrance.endsOf(m_socket);
    m_inquiry = services.helper->inquire(Json::object({{"type", "owner"},
                                                       {"from", from},
                                                       {"to", to},
                                                       {"watched", services.clearances.senders()},
                                                       {"commands", seeksPassHolder(services)}}),
                                         [this, &services, onFound](const Json& answer) {
                                             take(services, answer);
                                             onFound();
                                         });
}

void SenderLookup::take(Services& services, const Json& answer) {
    m_answered = true;
    m_sender = {answer["program"].str(), answer["script"].str(), answer["called"].str(),
                lineageFromJson(answer["lineage"])};
    services.clearances.forget(lineageFromJson(answer["ended"]));
    // From the eldest down, since the approved command may have started the sender.
    const Json::Array& commands = answer["commands"].items();
    for (std::size_t index = std::min(commands.size(), m_sender.lineage.size()); index-- > 0;) {
        const Lineage lineage(m_sender.lineage.begin() + static_cast<std::ptrdiff_t>(index),
                              m_sender.lineage.end());
        const std::vector<std::string> words = commands[index].toStrings();
        if (!words.empty() && services.clearances.above(lineage) == nullptr) {
            services.clearances.redeem(lineage,
                                       services.judge.decide({ProgramStart{words.front(), {}, words}}));
        }
    }
}

} // namespace nodgate::proxy
