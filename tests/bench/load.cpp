#include "tests/bench/load.h"

#include "tests/bench/conversations.h"
#include "tests/bench/rows.h"
#include "tests/bench/upstream.h"
#include "tests/bench_support/machine.h"

#include <sys/epoll.h>

#include <atomic>
#include <future>

namespace nodgate::bench {
namespace {

class Generator {
public:
    Generator(const Load& load, const Way& way) : m_load(load), m_way(way) {}

    Tally run() {
        switch (m_load.kind) {
        case Load::Kind::Requests:
            return requests();
        case Load::Kind::Connections:
            return timed([this] { return connections(); });
        case Load::Kind::Model:
            return model();
        case Load::Kind::Events:
            return timed([this] { return events(); });
        case Load::Kind::Download:
            return timed([this] { return download(); });
        }
        throw badInput("there is no such load");
    }

private:
    struct Busy {
        Client client;
        double since = 0;
    };

    /// `work` returns how much it has done.
    Tally timed(const std::function<std::int64_t()>& work) {
        Client(m_way).exchange("/mark");
        m_delays.clear();
        m_untimed = m_sent;
        const double start = nowMicroseconds();
        m_end = start + static_cast<double>(m_load.milliseconds) * 1e3;
        const auto done = static_cast<double>(work());
        const double seconds = (nowMicroseconds() - start) / 1e6;
        Client(m_way).exchange("/mark");
        Tally tally{m_sent + 2, done, done / seconds};
        if (!m_delays.empty()) {
            tally.median = median(m_delays);
            tally.p99 = percentile(m_delays, 0.99);
        }
        return tally;
    }

    bool more() const { return m_sent - m_untimed < m_load.count && nowMicroseconds() < m_end; }
    std::string nextItem() { return "/items/" + std::to_string(m_sent++); }

    Tally requests() {
        std::vector<Busy> clients;
        clients.reserve(m_load.connections);
        for (int index = 0; index < m_load.connections; ++index) {
            clients.push_back({Client(m_way)});
        }
        // Has the proxy open its upstream connections.
        m_end = nowMicroseconds() + 300e3;
        drive(clients);
        return timed([&] { return drive(clients); });
    }

    /// Sends at least one request on each client. Returns when all are answered.
    std::int64_t drive(std::vector<Busy>& clients) {
        const std::int64_t before = m_sent;
        const auto send = [this](Busy& busy) {
            busy.since = nowMicroseconds();
            busy.client.send(nextItem());
        };
        const Fd poller(::epoll_create1(EPOLL_CLOEXEC));
        for (Busy& busy : clients) {
            epoll_event interest{.events = EPOLLIN, .data = {.ptr = &busy}};
            ::epoll_ctl(poller.get(), EPOLL_CTL_ADD, busy.client.fd(), &interest);
            send(busy);
        }
        std::array<epoll_event, 64> ready{};
        for (std::size_t waiting = clients.size(); waiting > 0;) {
            const int count = ::epoll_wait(poller.get(), ready.data(), ready.size(), patienceSeconds * 1000);
            if (count == 0 || (count < 0 && errno != EINTR)) {
                throw refused("replies have stopped coming");
            }
            for (int index = 0; index < count; ++index) {
                Busy& busy = *static_cast<Busy*>(ready.at(index).data.ptr);
                if (!busy.client.receiveSmall()) {
                    continue;
                }
                m_delays.push_back(nowMicroseconds() - busy.since);
                if (more()) {
                    send(busy);
                } else {
                    ::epoll_ctl(poller.get(), EPOLL_CTL_DEL, busy.client.fd(), nullptr);
                    --waiting;
                }
            }
        }
        return m_sent - before;
    }

    std::int64_t connections() {
        std::vector<std::future<void>> threads(m_load.connections);
        for (auto& thread : threads) {
            thread = std::async(std::launch::async, [this] {
                while (more()) {
                    Client client(m_way);
                    client.exchange(nextItem());
                    client.close();
                }
            });
        }
        for (auto& thread : threads) {
            thread.get();
        }
        return m_sent;
    }

    Tally model() {
        const std::vector<std::string> bodies = conversations();
        Client client(m_way);
        client.exchange(nextItem());
        return timed([&] {
            do {
                const double start = nowMicroseconds();
                client.exchange("/v1/messages", bodies[m_sent++ % bodies.size()]);
                m_delays.push_back(nowMicroseconds() - start);
            } while (more());
            return std::ssize(m_delays);
        });
    }

    std::int64_t events() {
        Client client(m_way);
        ++m_sent;
        client.send("/events/" + std::to_string(m_load.count), R"({"stream":true})");
        std::string& text = client.body();
        for (bool done = false; !done;) {
            done = client.receive();
            const double now = nowMicroseconds();
            for (std::size_t end = text.find("\n\n"); end != std::string::npos; end = text.find("\n\n")) {
                m_delays.push_back(now - std::stod(text.substr(text.find(sentKey) + sentKey.size(), 32)));
                text.erase(0, end + 2);
            }
        }
        if (std::ssize(m_delays) != m_load.count) {
            throw refused("events were lost");
        }
        return m_load.count;
    }

    std::int64_t download() {
        const std::string_view block = downloadBlock();
        Client client(m_way);
        ++m_sent;
        client.send("/download/" + std::to_string(m_load.count));
        std::size_t received = 0;
        for (bool done = false; !done; client.body().clear()) {
            done = client.receive();
            for (std::string_view rest = client.body(); !rest.empty();) {
                const std::string_view expected = block.substr(received % block.size(), rest.size());
                if (!rest.starts_with(expected)) {
                    throw refused("the download is not what was sent");
                }
                rest.remove_prefix(expected.size());
                received += expected.size();
            }
        }
        if (received != m_load.count * block.size()) {
            throw refused("the download is short");
        }
        return m_load.count;
    }

    const Load& m_load;
    const Way& m_way;
    std::atomic<std::int64_t> m_sent = 0;
    std::int64_t m_untimed = 0;
    double m_end = 0;
    std::vector<double> m_delays;
};

const Errand loadErrand("load", [](const std::vector<std::string>& words) {
    const Load load{static_cast<Load::Kind>(std::stoi(words.at(1))), std::stoi(words.at(2)),
                    std::stoll(words.at(3)), std::stoll(words.at(4))};
    const Tally tally = generate(load, Way::fromEnvironment(std::stoi(words.at(0))));
    std::puts(
        Json::array({tally.requests, tally.done, tally.perSecond, tally.median, tally.p99}).dump().c_str());
});

} // namespace

std::vector<std::string> Load::errand(std::uint16_t port) const {
    return {loadErrand.name,
            std::to_string(port),
            std::to_string(static_cast<int>(kind)),
            std::to_string(connections),
            std::to_string(milliseconds),
            std::to_string(count)};
}

Tally Tally::fromJson(const Json& json) {
    const Json::Array& items = json.items();
    return {items.at(0).integer(), items.at(1).number(), items.at(2).number(), items.at(3).number(),
            items.at(4).number()};
}

Tally generate(const Load& load, const Way& way) {
    return Generator(load, way).run();
}

} // namespace nodgate::bench
