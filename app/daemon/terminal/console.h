#pragma once

#include "app/daemon/planning/plan.h"
#include "app/daemon/run/journal.h"
#include "app/daemon/terminal/screen_session.h"

namespace nodgate::server {

/// A live run's terminal. What the agent writes is masked, then stored and drawn; where either
/// falls behind, the agent waits, so memory stays bounded and no byte is lost.
class Console {
public:
    struct Handlers {
        /// More of the transcript can be read.
        loop::Callback stored;
        /// The transcript cannot go on, so the run must not.
        std::function<void(const std::string& cause)> unrecordable;
    };

    Console(Services& services, Journal& journal, const Plan& plan, Handlers handlers);

    runtime::Pty& pty() { return m_pty; }
    const std::shared_ptr<ScreenSession>& screen() const { return m_screen; }

    bool hasOutput() const { return m_total > 0; }

    /// Throws where too much input is still unread.
    void write(std::string_view bytes);
    /// Makes a write() that outlives the console, and drops what that would refuse.
    std::function<void(std::string_view)> typist();
    std::size_t unreadInput() const { return m_pty.queued(); }
    void resize(runtime::TerminalSize size);
    /// Takes what the ended agent left.
    void finish();

private:
    bool readSome();
    void emitOutput(const std::string& bytes);
    void gather(char kind, std::string_view data);
    void storeGathered();
    void storeSize();
    void updateWatches();

    Journal& m_journal;
    Handlers m_handlers;
    runtime::TerminalSize m_size;
    runtime::Pty m_pty;
    Masker m_masker;
    int m_maskers = 0;
    std::size_t m_total = 0;
    std::vector<store::Chunk> m_gathered;
    std::size_t m_gatheredBytes = 0;
    std::size_t m_unstored = 0; ///< With the ledger, and not yet on disk.
    bool m_open = true;
    std::shared_ptr<ScreenSession> m_screen;
    loop::Watch m_readable;
    loop::Watch m_writable;
    loop::Timer m_quiet;
    loop::Timer m_gathering;
    loop::Lifetime m_lifetime;
};

} // namespace nodgate::server
