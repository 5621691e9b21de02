#include "app/screen/worker.h"

#include "core/terminal/screen.h"

#include <poll.h>

#include <climits>

namespace nodgate {

using std::chrono::steady_clock;

void ScreenWorker::run() {
    while (!waitForDaemon() || m_channel.fill()) {
        while (const auto message = m_channel.buffered()) {
            handle(*message);
        }
        sendFrameIfDue();
        sendActivityIfDue();
    }
}

/// False where something falls due before there is anything to read. Only output makes anything due.
bool ScreenWorker::waitForDaemon() {
    int timeoutMs = -1;
    for (const terminal::FramePacer* pacer : {&m_pacer, &m_activityPacer}) {
        if (const auto due = pacer->due(m_emulator.synchronizing())) {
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
    } else if (type == "text") {
        sendFrame();
        m_channel.send(Json::object({{"type", "text"}, {"id", head["id"]}}),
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
    m_channel.send(Json::object({{"type", "moment"}}), body);
}

void ScreenWorker::sendActivityIfDue() {
    const auto due = m_activityPacer.due(m_emulator.synchronizing());
    if (!m_activityReader || !due || *due > steady_clock::now()) {
        return;
    }
    m_activityPacer.sent(steady_clock::now());
    if (const std::string activity = m_activityReader->read(m_emulator); activity != m_activity) {
        m_activity = activity;
        m_channel.send(Json::object({{"type", "activity"}, {"activity", activity}}));
    }
}

void ScreenWorker::sendToAgent(const std::string& bytes) {
    if (!bytes.empty()) {
        m_channel.send(Json::object({{"type", "write"}}), bytes);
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
    if (const auto frame = m_frames.next()) {
        m_channel.send(Json::object({{"type", "frame"}, {"full", frame->full}}), frame->bytes);
    }
    m_pacer.sent(steady_clock::now());
}

} // namespace nodgate
