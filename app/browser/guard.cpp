#include "app/browser/guard.h"

#include "core/base/text.h"

namespace nodgate::browser {

Guard::Guard(rpc::Channel& daemon, const Json& settings, Fd listener, std::unique_ptr<Wire> browser,
             Files* files)
    : m_daemon(daemon), m_files(files), m_browser(std::move(browser), files == nullptr),
      m_hearings(daemon, settings),
      m_port(std::move(listener), {m_browser, m_pages, m_hearings, m_view, m_downloads, files}) {}

void Guard::start() {
    const auto require = [](const std::string& failure, const char* what) {
        if (!failure.empty()) {
            throw cannotStart(
                std::string("the browser does not let nodgate see its ") + what + ": " +
                    revealed(elided(failure, 200)),
                "Use a current Chromium, at the address of the whole browser and not of one page.");
        }
    };
    m_requests.start([this, require](const Json&, const std::string& failure) {
        require(failure, "requests");
        m_downloads.govern({}, [this, require](const Json&, const std::string& fault) {
            require(fault, "downloads");
            m_daemon.send(Json::object({{"type", "browser.ready"}}));
        });
    });
}

void Guard::run() {
    start();
    for (;;) {
        while (const auto message = m_daemon.buffered()) {
            handle(message->head);
        }
        m_browser.wire().receive();
        m_browser.read();
        m_browser.wire().flush();
        m_port.serve();
        const int patienceMs = m_view.tick();
        m_browser.wire().flush();
        // Of its own Chromium the daemon hears by itself, and with the cause.
        if (m_browser.remote() && m_browser.ended()) {
            throw cannotStart("the remote browser closed the connection", "Start a new session there.");
        }
        std::vector<pollfd> watched{{m_daemon.fd(), POLLIN, 0}, m_browser.wire().watch(true)};
        m_port.watch(watched);
        ::poll(watched.data(), watched.size(), patienceMs);
        if (watched.front().revents != 0 && !m_daemon.fill()) {
            return;
        }
    }
}

void Guard::handle(const Json& message) {
    const std::string& type = message["type"].str();
    if (type == "verdict") {
        m_hearings.conclude(message);
    } else if (type == "policy") {
        m_hearings.changePolicy(message);
    } else if (type == "watch") {
        m_view.setWatched(message["on"].boolean());
    } else if (type == "taken") {
        m_view.frameTaken();
    } else if (type == "hold") {
        m_port.setHeld(message["on"].boolean());
        m_hearings.notePerson(false);
    } else if (type == "input") {
        m_view.input(message["input"]);
    } else if (type == "capture") {
        m_view.capture("person", message["id"].integer());
    } else if (type == "close") {
        close();
    } else if (type == "quit") {
        m_browser.call("Browser.close");
    }
}

void Guard::close() {
    m_port.setHeld(true);
    if (m_files != nullptr) {
        m_files->clear();
    }
    m_view.capture("end", 0, [this] { m_daemon.send(Json::object({{"type", "browser.closed"}})); });
}

} // namespace nodgate::browser
