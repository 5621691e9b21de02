#include "app/daemon/terminal/screen_session.h"

#include "app/daemon/terminal/screen_replay.h"

namespace nodgate::server {
namespace {

constexpr int mostScreenRestarts = 5;

Json sizeToJson(runtime::TerminalSize size) {
    return Json::object({{"rows", size.rows}, {"cols", size.cols}});
}

} // namespace

ScreenSession::ScreenSession(Services& services, std::string run, Source source,
                             std::unique_ptr<loop::Worker> loaded)
    : m_services(services), m_run(std::move(run)), m_source(std::move(source)),
      m_stalled([this] { restart(); }) {
    startWorker(std::move(loaded));
    if (!m_source.write) {
        m_replayed = 0;
        replayMore();
    }
}

ScreenSession::~ScreenSession() {
    failReaders();
}

void ScreenSession::startWorker(std::unique_ptr<loop::Worker> loaded) {
    m_worker = loaded ? std::move(loaded)
                      : std::make_unique<loop::Worker>("nodgate-screen", runtime::Environment(),
                                                       loop::Link::Handlers());
    m_worker->setHandlers({.message = [this](const rpc::Message& message) { handle(message); },
                           .closed = [this] { restart(); },
                           .drained = [this] { drained(); }});
    if (m_source.activity) {
        send("signals", Json::object({{"signals", m_source.activitySignals}}));
        m_source.activity({});
    }
}

/// The new worker starts blank: what ended the old one is in the transcript, and would do so again.
void ScreenSession::restart() {
    loop::log("run " + m_run + ": the screen worker ended or stalled");
    m_worker.reset();
    m_replayed.reset();
    failReaders();
    if (m_source.write && ++m_restarts <= mostScreenRestarts) {
        startWorker();
        resize(m_size);
        askForViews();
        m_source.restarted();
    } else if (m_source.activity) {
        m_source.activity({});
    }
    drained();
}

void ScreenSession::failReaders() {
    for (const auto& entry : std::exchange(m_readers, {})) {
        entry.second(std::nullopt);
    }
}

void ScreenSession::handle(const rpc::Message& message) {
    const std::string& type = message.head["type"].str();
    if (type == "frame") {
        m_services.observer.frameDrawn(m_run, message.body, message.head["full"].boolean(),
                                       message.head["number"].integer());
    } else if (type == "write" && m_source.write) {
        m_source.write(message.body);
    } else if (type == "activity" && m_source.activity) {
        const std::string& activity = message.head["activity"].str();
        m_source.activity(activity == "working" || activity == "waiting" ? activity : "");
    } else if (type == "text") {
        if (const auto reader = m_readers.extract(message.head["id"].integer())) {
            reader.mapped()(message.body);
        }
    }
}

void ScreenSession::drained() {
    m_stalled.stop();
    if (m_replayed) {
        replayMore();
    } else if (m_source.drained) {
        m_source.drained();
    }
}

void ScreenSession::replayMore() {
    const std::vector<store::Chunk> chunks = m_services.store.chunks(m_run, *m_replayed, screenBacklog);
    sendChunks(*m_worker, chunks);
    if (congested()) {
        m_stalled.startUnlessRunning(stalledScreenMs);
    }
    if (chunks.empty()) {
        m_replayed.reset();
        askForViews();
    } else {
        m_replayed = chunks.back().id;
    }
}

void ScreenSession::askForViews() {
    setWatched(m_watched);
    for (const auto& entry : m_readers) {
        send("text", Json::object({{"id", entry.first}}));
    }
}

void ScreenSession::send(std::string_view type, Json members, std::string_view body) {
    if (m_worker) {
        m_worker->send(type, std::move(members), body);
    }
    if (congested()) {
        m_stalled.startUnlessRunning(stalledScreenMs);
    }
}

bool ScreenSession::congested() const {
    return m_worker && m_worker->backlog() >= screenBacklog;
}

void ScreenSession::output(std::string_view bytes) {
    static const Json head = Json::object({{"type", "output"}});
    if (m_worker) {
        m_worker->Link::send(head, bytes);
    }
    if (congested()) {
        m_stalled.startUnlessRunning(stalledScreenMs);
    }
}

void ScreenSession::resize(runtime::TerminalSize size) {
    m_size = size;
    send("resize", sizeToJson(size));
}

void ScreenSession::input(const Json& event) {
    send("input", Json::object({{"input", event}}));
}

void ScreenSession::setWatched(bool watched) {
    m_watched = watched;
    if (!m_replayed) {
        send("watch", Json::object({{"on", watched}}));
    }
}

void ScreenSession::addLane(const Fd& pipe) {
    if (m_worker && !m_replayed) {
        m_worker->trySend(Json::object({{"type", "lane"}}), pipe.get());
    }
}

void ScreenSession::readText(TextReader reader) {
    m_readers.emplace(++m_lastReader, std::move(reader));
    if (!m_worker) {
        failReaders();
    } else if (!m_replayed) {
        send("text", Json::object({{"id", m_lastReader}}));
    }
}

} // namespace nodgate::server
