#pragma once

#include "app/daemon/services.h"
#include "app/loop/worker.h"
#include "runtimes/pty/pty.h"

namespace nodgate::server {

/// A run's screen worker. For a live run it follows the agent; for an ended one it first replays
/// the stored transcript.
class ScreenSession {
public:
    /// The live run's side.
    struct Source {
        std::function<void(std::string_view)> write;
        loop::Callback drained;
        loop::Callback restarted;
        /// What the agent's activity is read from, and who hears of a change.
        Json activitySignals;
        std::function<void(const std::string&)> activity;
    };
    using TextReader = std::function<void(const std::optional<std::string>& text)>;

    /// With no source, it replays. `loaded` is a worker that has started already.
    ScreenSession(Services& services, std::string run, Source source,
                  std::unique_ptr<loop::Worker> loaded = {});
    ~ScreenSession();

    void output(std::string_view bytes);
    void resize(runtime::TerminalSize size);
    void input(const Json& event);
    /// Too much output waits for the worker; Source::drained tells when that has passed.
    bool congested() const;
    /// The agent has ended.
    void dropSource() { m_source = {}; }

    /// Each call with true brings a full frame.
    void setWatched(bool watched);
    /// Offers the worker a pipe to a client: core/terminal/frame_lane.h. A busy one goes without.
    void addLane(const Fd& pipe);
    /// The text is missing where the worker failed.
    void readText(TextReader reader);
    bool inUse() const { return m_watched || !m_readers.empty(); }

private:
    void startWorker(std::unique_ptr<loop::Worker> loaded = {});
    void restart();
    void handle(const rpc::Message& message);
    void drained();
    void replayMore();
    void askForViews();
    void failReaders();
    void send(std::string_view type, Json members, std::string_view body = {});

    Services& m_services;
    std::string m_run;
    Source m_source;
    runtime::TerminalSize m_size;
    std::optional<std::int64_t> m_replayed; ///< The last chunk sent, while a replay is under way.
    bool m_watched = false;
    int m_restarts = 0;
    std::map<std::int64_t, TextReader> m_readers;
    std::int64_t m_lastReader = 0;
    loop::Timer m_stalled;
    std::unique_ptr<loop::Worker> m_worker;
};

} // namespace nodgate::server
