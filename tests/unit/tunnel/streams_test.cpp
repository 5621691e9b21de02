#include "core/tunnel/tunnel.h"
#include "tests/support/test.h"

#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <sys/resource.h>

using namespace nodgate;
using namespace std::chrono_literals;

class StreamsTest : public QObject {
    Q_OBJECT

    /// Two tunnels, and the far ends of the streams that the near one has opened.
    struct Pair {
        explicit Pair(std::chrono::milliseconds silence = 1h)
            : near(tunnel::Tunnel::Side::Near, handlers(), {1ms, silence, 1h}),
              far(tunnel::Tunnel::Side::Far, handlers(), {1ms, 1h, 1h}) {
            reconnect();
        }

        tunnel::Tunnel::Handlers handlers() {
            return {.message = [this](const Json& message) { messages.push(message); },
                    .opened =
                        [this](const Json& purpose) {
                            auto [ours, theirs] = socketPair();
                            setNonBlocking(theirs.get());
                            opened.push_back(std::move(theirs));
                            return tunnel::End{purpose["refuse"].boolean() ? Fd() : std::move(ours)};
                        },
                    .up = [this] { ++ups; },
                    .down = [this] { ++downs; }};
        }

        void reconnect() {
            auto [one, other] = socketPair();
            near.connect(Fd(::dup(one.get())), Fd(::dup(one.get())));
            far.connect(Fd(::dup(other.get())), Fd(::dup(other.get())));
        }

        bool until(const std::function<bool()>& condition) {
            for (int turn = 0; turn < 20'000; ++turn) {
                if (condition()) {
                    return true;
                }
                near.turn();
                far.turn();
            }
            return false;
        }

        Fd open(const Json& purpose = Json::object()) {
            auto [ours, theirs] = socketPair();
            near.open(purpose, {std::move(ours)});
            setNonBlocking(theirs.get());
            until([this, before = opened.size()] { return opened.size() > before; });
            return std::move(theirs);
        }

        Json messages = Json::array();
        std::vector<Fd> opened;
        int ups = 0;
        int downs = 0;
        tunnel::Tunnel near;
        tunnel::Tunnel far;
    };

    /// Appends what is there. True at the end.
    static bool drain(const Fd& socket, std::string& text) {
        std::array<char, 65536> buffer{};
        const ssize_t count = ::read(socket.get(), buffer.data(), buffer.size());
        text.append(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0)));
        return count == 0;
    }

    static void offer(const Fd& socket, std::string_view& rest) {
        rest.remove_prefix(
            static_cast<std::size_t>(std::max<ssize_t>(0, ::write(socket.get(), rest.data(), rest.size()))));
    }

private Q_SLOTS:
    void initTestCase() { std::signal(SIGPIPE, SIG_IGN); }

    void aStreamOutlastsItsConnectionsAndEndsOneWayAtATime() {
        Pair pair;
        const Fd near = pair.open();
        std::string all;
        for (int line = 0; all.size() < 4 * tunnel::window; ++line) {
            all += std::to_string(line) + "\n";
        }
        std::string_view rest = all;
        std::string got;
        int turns = 0;
        QVERIFY(pair.until([&] {
            rest.empty() ? void(::shutdown(near.get(), SHUT_WR)) : offer(near, rest);
            if (++turns % 15 == 0) {
                pair.reconnect();
            }
            return drain(pair.opened[0], got);
        }));
        QVERIFY(got == all);
        QVERIFY(pair.ups > 4);

        writeAll(pair.opened[0].get(), "the reply");
        pair.opened[0].reset();
        got.clear();
        QVERIFY(pair.until([&] { return drain(near, got); }));
        COMPARE_TEXT(got, "the reply");
        QVERIFY(pair.until([&] { return pair.near.streams() + pair.far.streams() == 0; }));
    }

    void aReaderThatStallsHoldsUpOnlyItsOwnStream() {
        Pair pair;
        const Fd stalled = pair.open();
        const Fd lively = pair.open();
        const std::string flood(16 * tunnel::window, 'x');
        std::string_view rest = flood;
        int turns = 0;
        pair.until([&] {
            offer(stalled, rest);
            return ++turns > 200;
        });
        QVERIFY(flood.size() - rest.size() < 3 * tunnel::window);
        writeAll(lively.get(), "a key");
        pair.near.send("a word");
        std::string got;
        QVERIFY(pair.until([&] { return !drain(pair.opened[1], got) && got == "a key"; }));
        QCOMPARE(pair.messages, Json::array({"a word"}));
    }

    void aWriterLearnsThatItsReaderHasGone() {
        Pair pair;
        const Fd near = pair.open();
        pair.opened[0].reset();
        QVERIFY(pair.until([&] { return ::write(near.get(), "more", 4) < 0 && errno == EPIPE; }));
        const Fd refused = pair.open(Json::object({{"refuse", true}}));
        std::string got;
        QVERIFY(
            pair.until([&] { return drain(refused, got) && pair.near.streams() + pair.far.streams() == 0; }));
    }

    void aStreamPastTheLimitIsRefused() {
        rlimit files{};
        ::getrlimit(RLIMIT_NOFILE, &files);
        files.rlim_cur = files.rlim_max;
        if (files.rlim_max < 5 * tunnel::Tunnel::mostStreams || ::setrlimit(RLIMIT_NOFILE, &files) != 0) {
            QSKIP("This user may open too few files.");
        }
        Pair pair;
        std::vector<Fd> ends;
        while (ends.size() <= tunnel::Tunnel::mostStreams) {
            auto [ours, theirs] = socketPair();
            pair.near.open(Json::object(), {std::move(ours)});
            setNonBlocking(theirs.get());
            ends.push_back(std::move(theirs));
        }
        std::string got;
        QVERIFY(pair.until([&] { return drain(ends.back(), got); }));
        QCOMPARE(pair.opened.size(), tunnel::Tunnel::mostStreams);
        writeAll(pair.opened.back().get(), "open");
        QVERIFY(pair.until([&] { return !drain(ends.end()[-2], got) && got == "open"; }));
    }

    void aSilentConnectionCountsAsLost() {
        Pair pair(200ms);
        QVERIFY(pair.until([&] { return pair.ups == 2; }));
        for (int turn = 0; turn < 20'000 && pair.near.connected(); ++turn) {
            pair.near.turn();
        }
        QVERIFY(!pair.near.connected());
        QVERIFY(pair.downs > 0);
    }
};

NODGATE_TEST(StreamsTest, "streams")
#include "streams_test.moc"
