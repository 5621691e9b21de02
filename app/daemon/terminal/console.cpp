#include "app/daemon/terminal/console.h"

#include "app/daemon/run/head_start.h"

namespace nodgate::server {
namespace {

constexpr std::size_t largestTranscript = std::size_t{2} << 30;
constexpr std::size_t mostUnstoredOutput = std::size_t{2} << 20;
constexpr std::size_t mostUnreadInput = std::size_t{16} << 20;
constexpr int quietMs = 10;
/// Output waits this long for the ledger, so that a key's echo does not compete with its own commit, and a
/// flood makes few commits.
constexpr int gatheringMs = 4;
constexpr std::size_t mostGatheredOutput = std::size_t{512} << 10;

} // namespace

Console::Console(Services& services, Journal& journal, const Plan& plan, Handlers handlers)
    : m_journal(journal), m_handlers(std::move(handlers)), m_size(plan.size),
      m_pty(plan.size, plan.echo, plan.runtime->elsewhere()), m_masker(journal.masker()),
      m_readable(m_pty.masterFd(), loop::Watch::Until::Readable, [this] { readSome(); }),
      m_writable(
          m_pty.masterFd(), loop::Watch::Until::Writable,
          [this] {
              m_pty.flush();
              updateWatches();
          },
          false),
      m_quiet([this] { emitOutput(m_masker.releaseShortTail()); }), m_gathering([this] { storeGathered(); }) {
    ScreenSession::Source source{
        // An agent that asks its terminal questions and never reads the answers loses them.
        .write = typist(),
        .drained = m_lifetime.bind([this] { updateWatches(); }),
        .restarted = m_lifetime.bind([this] {
            m_journal.add(
                {.kind = "worker", .summary = "The screen failed and was restarted", .by = "nodgate"});
        }),
        .activitySignals = (plan.profile != nullptr ? plan.profile->activity : agents::Activity()).toJson(),
        .activity = m_lifetime.bind([this](const std::string& activity) {
            m_journal.hooks().update(Json::object({{"activity", activity}}));
        })};
    m_screen = std::make_shared<ScreenSession>(services, journal.run(), std::move(source),
                                               plan.headStart ? plan.headStart->takeScreen() : nullptr);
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
    gather('o', bytes);
    m_total += bytes.size();
    if (m_total > largestTranscript) {
        m_handlers.unrecordable("its transcript reached the limit of " +
                                std::to_string(largestTranscript >> 30) + " GiB");
    }
}

/// Output of one millisecond makes one chunk.
void Console::gather(char kind, std::string_view data) {
    const std::int64_t ms = m_journal.hooks().elapsedMs();
    if (m_gathered.empty() || kind != 'o' || m_gathered.back().kind != 'o' || m_gathered.back().ms != ms) {
        m_gathered.push_back({.ms = ms, .kind = kind});
    }
    m_gathered.back().data += data;
    m_gatheredBytes += data.size();
    m_gatheredBytes < mostGatheredOutput ? m_gathering.startUnlessRunning(gatheringMs) : storeGathered();
}

void Console::storeGathered() {
    m_gathering.stop();
    m_unstored += std::exchange(m_gatheredBytes, 0);
    for (store::Chunk& chunk : std::exchange(m_gathered, {})) {
        const auto done = [this, size = chunk.data.size()](const std::string& failure, std::int64_t /*seq*/) {
            m_unstored -= size;
            updateWatches();
            failure.empty() ? m_handlers.stored()
                            : m_handlers.unrecordable("its transcript cannot be stored: " + failure);
        };
        m_journal.addChunk(std::move(chunk), m_lifetime.bind(done));
    }
}

void Console::storeSize() {
    m_screen->resize(m_size);
    gather('r', std::to_string(m_size.cols) + "x" + std::to_string(m_size.rows));
    storeGathered();
}

void Console::write(std::string_view bytes) {
    if (m_pty.queued() >= mostUnreadInput) {
        throw refused("the agent has 16 MiB of input that it has not read", "Wait for it to catch up.");
    }
    m_pty.write(bytes);
    updateWatches();
}

std::function<void(std::string_view)> Console::typist() {
    return m_lifetime.bind([this](std::string_view bytes) {
        if (m_pty.queued() < mostUnreadInput) {
            write(bytes);
        }
    });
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
    storeGathered();
    m_open = false;
    updateWatches();
    m_screen->dropSource();
}

} // namespace nodgate::server
