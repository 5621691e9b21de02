#include "core/proxy/tools/tool_relay.h"

#include "core/proxy/admission.h"
#include "core/toolserver/wire.h"

namespace nodgate::proxy {
namespace {

constexpr std::size_t mostErrands = 32;

} // namespace

bool ToolRelay::recognises(std::string_view input) {
    return input.starts_with(toolserver::greeting);
}

void ToolRelay::advance() {
    if (m_client->end() != Stream::End::NotYet || m_client->lost() || m_client->expired()) {
        finish();
        return;
    }
    // A client that reads no replies must not pile them up here.
    while (!finished() && !m_client->congested()) {
        if (const auto line = m_lines.next()) {
            take(*line);
        } else if (const std::string_view input = m_client->input(); !input.empty()) {
            m_lines.feed(input);
            m_client->consume(input.size());
        } else {
            break;
        }
    }
    m_reservation.resize(m_lines.heldBytes() + m_errands.size() * toolserver::maxLineBytes);
}

void ToolRelay::take(const std::string& line) {
    if (!std::exchange(m_greeted, true)) {
        if (!isPassword(line.substr(1), m_services.token)) {
            throw Failure{407, "proxy.password", "The password for nodgate's tools is missing or wrong."};
        }
        m_client->clearDeadline();
        return;
    }
    if (line == toolserver::farewell) {
        m_leaving = true;
        closeIfDone();
        return;
    }
    using enum toolserver::Step::Kind;
    toolserver::Step step = toolserver::interpret(ownTools(m_services.judge.policy()), line);
    if (step.kind == Reply) {
        m_client->write(step.reply);
    } else if (step.kind == Cancel) {
        m_errands.erase(step.id.dump());
    } else if (step.kind == Call) {
        call(std::move(step));
    }
}

void ToolRelay::call(toolserver::Step step) {
    const std::string key = step.id.dump();
    if (m_errands.size() >= mostErrands || m_errands.contains(key)) {
        m_client->write(toolserver::failureLine(
            step.id,
            refused("a call with this id is under way, or " + std::to_string(mostErrands) + " calls are",
                    "Wait for one to end.")));
        return;
    }
    const auto errand = makeErrand(m_services, {step.id, step.tool->name, std::move(step.arguments),
                                                [this, key](const std::string& line) {
                                                    const auto self = shared_from_this();
                                                    m_client->write(line);
                                                    m_errands.erase(key);
                                                    closeIfDone();
                                                }});
    m_errands.emplace(key, errand);
    errand->start();
}

void ToolRelay::closeIfDone() {
    if (m_leaving && m_errands.empty() && !finished()) {
        finish();
    }
}

void ToolRelay::takeLeave(const std::optional<Failure>& failure) {
    m_errands.clear();
    if (failure) {
        m_services.daemon->reject(*failure, "nodgate's tools");
    }
}

} // namespace nodgate::proxy
