#include "app/daemon/gateway/engine_call.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/steady.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

namespace nodgate::server {
namespace {

constexpr std::size_t mostEngineBytes = std::size_t{8} << 20;
/// For a command to end in its container, before the engine's client is killed.
constexpr int engineGraceMs = 15'000;

} // namespace

EngineCall::EngineCall(Terms terms, Done done)
    : m_terms(std::move(terms)), m_done(std::move(done)), m_startedMs(steadyMs()), m_timer([this] {
          m_ended.empty() ? end("time") : static_cast<void>(::kill(m_child->pid(), SIGKILL));
      }) {}

std::shared_ptr<EngineCall> EngineCall::start(const runtime::Engine& engine, Terms terms, Done done) {
    auto call = std::make_shared<EngineCall>(std::move(terms), std::move(done));
    call->spawn(engine);
    call->m_self = call;
    return call;
}

void EngineCall::spawn(const runtime::Engine& engine) {
    Fd input;
    std::tie(input, m_tether) = makePipe();
    std::array<Fd, 2> written;
    for (std::size_t each = 0; each < m_outputs.size(); ++each) {
        Output& output = m_outputs.at(each);
        std::tie(output.pipe, written.at(each)) = makePipe();
        setNonBlocking(output.pipe.get());
        output.watch.emplace(output.pipe.get(), loop::Watch::Until::Readable,
                             [this, &output] { read(output); });
    }
    m_child.emplace(engine.command(m_terms.arguments), engine.environment(),
                    std::vector{input.get(), written[0].get(), written.at(m_terms.log ? 0 : 1).get()});
    m_exit.emplace(m_child->endedFd(), loop::Watch::Until::Readable, [this] { finish(); });
    m_timer.start(m_terms.limitMs);
}

bool EngineCall::read(Output& output) {
    std::string piece(std::size_t{64} << 10, '\0');
    const ssize_t count = ::read(output.pipe.get(), piece.data(), piece.size());
    if (count <= 0) {
        output.watch->setEnabled(count < 0 && (errno == EAGAIN || errno == EINTR));
        return false;
    }
    output.bytes.append(piece, 0, count);
    if (output.bytes.size() > m_terms.keptBytes) {
        output.cut = true;
        output.bytes.erase(m_terms.log ? 0 : m_terms.keptBytes, output.bytes.size() - m_terms.keptBytes);
    }
    m_bytes += count;
    if (m_bytes > mostEngineBytes) {
        end("output");
    }
    return true;
}

void EngineCall::end(const char* why) {
    if (m_ended.empty() && m_done) {
        m_ended = why;
        m_tether.reset();
        m_timer.start(m_terms.tethered ? engineGraceMs : 0);
    }
}

void EngineCall::finish() {
    // Something that the engine has started may hold the pipes, so their end is not waited for.
    for (Output& output : m_outputs) {
        while (m_bytes <= mostEngineBytes && read(output)) {
        }
        output.watch->setEnabled(false);
    }
    m_exit->setEnabled(false);
    m_timer.stop();
    m_tether.reset();
    loop::post([self = std::move(m_self)] {});
    std::exchange(m_done, {})(Json::object({{"status", m_child->wait()},
                                            {"ms", steadyMs() - m_startedMs},
                                            {"bytes", m_bytes},
                                            {"ended", m_ended},
                                            {"out", toBase64(m_outputs[0].bytes)},
                                            {"out_cut", m_outputs[0].cut},
                                            {"err", toBase64(m_outputs[1].bytes)},
                                            {"err_cut", m_outputs[1].cut}}));
}

} // namespace nodgate::server
