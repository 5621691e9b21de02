#include "app/daemon/remote/provider_call.h"

#include "core/base/text.h"
#include "runtimes/provider/messages.h"

#include <csignal>

namespace nodgate::server {

ProviderCall::ProviderCall(const Lease& lease, runtime::Environment environment, Request request, Done done)
    : m_what("`" + request.words.front() + "` of the provider of " + lease.target.text()),
      m_done(std::move(done)), m_deadline([this] {
          m_late = true;
          ::kill(-m_child->pid(), SIGKILL);
      }) {
    std::vector<std::string>& words = request.words;
    words.insert(words.begin() + 1, {lease.target.text(), lease.name});
    words.insert(words.begin(), provider::programFor(lease.target, environment));
    environment[provider::handleVariable] = lease.handle;
    if (request.output >= 0) {
        environment[provider::noiseVariable] = "1"; // The tunnel finds its own beginning.
    }
    m_child.emplace(
        words, environment,
        std::vector{request.input, request.output < 0 ? m_output.fd() : request.output, m_errors.fd()});
    m_ended.emplace(m_child->endedFd(), loop::Watch::Until::Readable, [this] { finish(); });
    if (request.seconds > 0) {
        m_deadline.start(request.seconds * 1000);
    }
}

ProviderCall::~ProviderCall() {
    if (m_ended) {
        ::kill(-m_child->pid(), SIGKILL); // With what it has started, such as ssh.
    }
}

void ProviderCall::finish() {
    m_ended.reset();
    m_deadline.stop();
    const int status = m_child->wait();
    Failure failure;
    if (status != 0) {
        const std::string errors = m_errors.text(4000);
        // A provider's own failure ends with its remedy, on a line of its own.
        const bool own = status == provider::failureStatus || status == provider::machineGoneStatus;
        const std::size_t last = own ? errors.rfind('\n') : std::string::npos;
        const std::string cause = revealed(replaced(replaced(errors.substr(0, last), "\r", ""), "\n", " "));
        const std::string silent =
            m_what + (m_late ? " took too long" : " ended with status " + std::to_string(status));
        failure = cannotStart(m_late || cause.empty() ? silent : cause,
                              last == std::string::npos ? "Run `nodgate doctor --remote TARGET`."
                                                        : revealed(errors.substr(last + 1)));
    }
    const Done done = std::move(m_done);
    done(failure, status, m_output.text(provider::largestMessage));
}

} // namespace nodgate::server
