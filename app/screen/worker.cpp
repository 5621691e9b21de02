#include "app/screen/worker.h"

#include "core/terminal/frame_lane.h"
#include "core/terminal/screen.h"

#include <poll.h>
#include <unistd.h>

#include <climits>

namespace nodgate {
namespace {

constexpr std::size_t mostLanes = 8;
/// Waking the daemon at once would take a core from the client that is painting the same frame.
constexpr std::chrono::milliseconds laneLead{1};

} // namespace

using std::chrono::steady_clock;

void ScreenWorker::run() {
    while (!waitForDaemon() || m_channel.fill()) {
        while (const auto message = m_channel.buffered()) {
            handle(*message);
        }
        sendFrameIfDue();
        if (m_held && m_heldUntil <= steady_clock::now()) {
            sendHeldFrame();
        }
        sendActivityIfDue();
    }
}

/// False where something falls due before there is anything to read. Only output makes anything due.
bool ScreenWorker::waitForDaemon() {
    int timeoutMs = -1;
    const bool synchronizing = m_emulator.synchronizing();
    for (const auto& due : {m_pacer.due(synchronizing), m_activityPacer.due(synchronizing),
                            m_held ? std::optional(m_heldUntil) : std::nullopt}) {
        if (due) {
            const auto left = std::chrono::ceil<std::chrono::milliseconds>(*due - steady_clock::now());
            timeoutMs = std::clamp(static_cast<int>(left.count()), 0, timeoutMs < 0 ? INT_MAX : timeoutMs);
        }
    }
    pollfd readable{m_channel.fd(), POLLIN, 0};
    return ::poll(&readable, 1, timeoutMs) > 0;
}

void ScreenWorker::handle(const rpc::Message& message) {
    const Json& head = message.head;
    const std::string& type = head["type"].str();
    if (type == "output") {
        const std::string answers = m_emulator.write(message.body);
        if (!head["replay"].boolean()) {
            sendToAgent(answers);
        }
        if (m_watched) {
            m_pacer.changed(steady_clock::now());
        }
        if (m_activityReader) {
            m_activityPacer.changed(steady_clock::now());
        }
    } else if (type == "input") {
        sendToAgent(m_emulator.input(head["input"]));
    } else if (type == "resize") {
        sendFrame(); // So that the next frame differs from the last by the resize alone.
        m_emulator.resize(head["rows"].integer(), head["cols"].integer());
        if (!m_watched) {
            m_frames.restart(); // A replay may come back to the same size with its lines rewrapped.
        }
        sendFrame();
    } else if (type == "watch") {
        sendFrame(); // Clients that watch already need not be given the full frame.
        m_watched = head["on"].boolean();
        m_frames.restart();
        sendFrame();
    } else if (type == "lane") {
        if (m_lanes.size() == mostLanes) {
            m_lanes.erase(m_lanes.begin());
        }
        m_lanes.push_back(m_channel.takeAttached());
    } else if (type == "text") {
        sendFrame();
        tellDaemon(Json::object({{"type", "text"}, {"id", head["id"]}}),
                   terminal::screenText(m_emulator.rows()));
    } else if (type == "signals") {
        m_activityReader.emplace(head["signals"]);
    } else if (type == "keep") {
        m_snapshots[head["id"].integer()] = m_emulator.snapshot();
    } else if (type == "forget") {
        m_snapshots.erase(head["id"].integer());
    } else if (type == "restore") {
        m_emulator.restore(m_snapshots.at(head["id"].integer()));
        m_frames.restart();
    } else if (type == "moment") {
        sendMoment(head);
    }
}

void ScreenWorker::sendMoment(const Json& request) {
    std::string body;
    if (request["text"].boolean()) {
        body = terminal::screenText(m_emulator.rows());
    } else if (auto frame = m_frames.next()) {
        body = std::move(frame->bytes);
    }
    tellDaemon(Json::object({{"type", "moment"}}), body);
}

void ScreenWorker::sendActivityIfDue() {
    const auto due = m_activityPacer.due(m_emulator.synchronizing());
    if (!m_activityReader || !due || *due > steady_clock::now()) {
        return;
    }
    m_activityPacer.sent(steady_clock::now());
    if (const std::string activity = m_activityReader->read(m_emulator); activity != m_activity) {
        m_activity = activity;
        tellDaemon(Json::object({{"type", "activity"}, {"activity", activity}}));
    }
}

void ScreenWorker::sendToAgent(const std::string& bytes) {
    if (!bytes.empty()) {
        tellDaemon(Json::object({{"type", "write"}}), bytes);
    }
}

void ScreenWorker::sendFrameIfDue() {
    const auto due = m_pacer.due(m_emulator.synchronizing());
    if (due && *due <= steady_clock::now()) {
        m_emulator.stopSynchronizing();
        sendFrame();
    }
}

void ScreenWorker::sendFrame() {
    if (!m_watched) {
        return;
    }
    if (auto frame = m_frames.next()) {
        const bool ahead = !frame->full && sendOnLanes(frame->bytes);
        sendHeldFrame();
        ++m_number;
        m_held = std::move(frame);
        m_heldUntil = steady_clock::now() + laneLead;
        if (!ahead) {
            sendHeldFrame();
        }
    }
    m_pacer.sent(steady_clock::now());
}

/// Offers the next frame, and returns whether a lane took it. A full lane misses it, and a closed one goes.
bool ScreenWorker::sendOnLanes(std::string_view frame) {
    const std::string packet = m_lanes.empty() ? "" : terminal::lanePacket(m_number + 1, frame);
    bool taken = false;
    for (auto lane = m_lanes.begin(); !packet.empty() && lane != m_lanes.end();) {
        const bool written = ::write(lane->get(), packet.data(), packet.size()) > 0;
        taken = taken || written;
        lane = written || errno == EAGAIN ? lane + 1 : m_lanes.erase(lane);
    }
    return taken;
}

void ScreenWorker::sendHeldFrame() {
    if (m_held) {
        m_channel.send(Json::object({{"type", "frame"}, {"full", m_held->full}, {"number", m_number}}),
                       m_held->bytes);
        m_held.reset();
    }
}

void ScreenWorker::tellDaemon(const Json& head, std::string_view body) {
    sendHeldFrame();
    m_channel.send(head, body);
}

} // namespace nodgate
