#include "app/daemon/console.h"

namespace nodgate::server {
namespace {

constexpr std::size_t largestTranscript = std::size_t{256} << 20;
constexpr std::size_t mostUnstoredOutput = std::size_t{2} << 20;
constexpr std::size_t mostUnreadInput = std::size_t{16} << 20;
constexpr int quietMs = 10;

} // namespace

Console::Console(Services& services, Journal& journal, const Plan& plan, Handlers handlers)
    : m_journal(journal), m_handlers(std::move(handlers)), m_size(plan.size), m_pty(plan.size, plan.echo),
      m_masker(journal.masker()),
      m_readable(m_pty.masterFd(), loop::Watch::Until::Readable, [this] { readSome(); }),
      m_writable(
          m_pty.masterFd(), loop::Watch::Until::Writable,
          [this] {
              m_pty.flush();
              updateWatches();
          },
          false),
      m_quiet([this] { emitOutput(m_masker.releaseShortTail()); }) {
    ScreenSession::Source source{
        // An agent that asks its terminal questions and never reads the answers loses them.
        .write = m_lifetime.bind([this](std::string_view bytes) {
            if (m_pty.queued() < mostUnreadInput) {
                write(bytes);
            }
        }),
        .drained = m_lifetime.bind([this] { updateWatches(); }),
        .restarted = m_lifetime.bind([this] {
            m_journal.add(
                {.kind = "worker", .summary = "The screen failed and was restarted", .by = "nodgate"});
        }),
        .activitySignals = (plan.profile != nullptr ? plan.profile->activity : agents::Activity()).toJson(),
        .activity = m_lifetime.bind([this](const std::string& activity) {
            m_journal.hooks().update(Json::object({{"activity", activity}}));
        })};
    m_screen = std::make_shared<ScreenSession>(services, journal.run(), std::move(source));
    storeSize();
}

void Console::updateWatches() {
    m_readable.setEnabled(m_open && m_unstored < mostUnstoredOutput && !m_screen->congested());
    m_writable.setEnabled(m_open && m_pty.queued() > 0);
}

bool Console::readSome() {
    std::string bytes;
    m_open = m_pty.read(bytes);
    if (!m_masker.holdsBytes() && std::exchange(m_maskers, m_journal.maskers()) != m_journal.maskers()) {
        m_masker = m_journal.masker(); // A login has been renewed.
    }
    emitOutput(m_masker.feed(bytes));
    if (m_masker.holdsBytes()) {
        m_quiet.start(quietMs);
    }
    updateWatches();
    return m_open && !bytes.empty();
}

void Console::emitOutput(const std::string& bytes) {
    if (bytes.empty() || m_total > largestTranscript) {
        return;
    }
    m_screen->output(bytes);
    storeChunk('o', bytes);
    m_total += bytes.size();
    if (m_total > largestTranscript) {
        m_handlers.unrecordable("its transcript reached the limit of 256 MiB");
    }
}

void Console::storeChunk(char kind, std::string data) {
    const std::size_t size = data.size();
    m_unstored += size;
    m_journal.addChunk({.ms = m_journal.hooks().elapsedMs(), .kind = kind, .data = std::move(data)},
                       m_lifetime.bind([this, size](const std::string& failure, std::int64_t /*seq*/) {
                           m_unstored -= size;
                           updateWatches();
                           failure.empty()
                               ? m_handlers.stored()
                               : m_handlers.unrecordable("its transcript cannot be stored: " + failure);
                       }));
}

void Console::storeSize() {
    m_screen->resize(m_size);
    storeChunk('r', std::to_string(m_size.cols) + "x" + std::to_string(m_size.rows));
}

void Console::write(std::string_view bytes) {
    if (m_pty.queued() >= mostUnreadInput) {
        throw refused("the agent has 16 MiB of input that it has not read", "Wait for it to catch up.");
    }
    m_pty.write(bytes);
    updateWatches();
}

void Console::resize(runtime::TerminalSize size) {
    if (size != m_size) {
        m_size = size;
        storeSize();
        m_pty.resize(size);
    }
}

void Console::finish() {
    // Bounded, since on the host a process that escaped the run may still be writing.
    for (int round = 0; round < 64 && readSome(); ++round) {
    }
    emitOutput(m_masker.finish());
    m_open = false;
    updateWatches();
    m_screen->dropSource();
}

} // namespace nodgate::server
