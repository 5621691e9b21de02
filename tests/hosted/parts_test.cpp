#include "runtimes/hosted/network.h"
#include "runtimes/tether/tether.h"
#include "tests/support/test.h"

#include <random>
#include <ranges>

using namespace nodgate;
using namespace nodgate::test;

namespace {

/// The frames that come out, up to the first damage, where `bytes` arrive in pieces.
std::vector<tether::Frame> decodedInPieces(std::string_view bytes, std::mt19937& random) {
    tether::Framer framer;
    std::vector<tether::Frame> frames;
    errorOf([&] {
        for (std::string held; !bytes.empty();) {
            const std::string_view piece = bytes.substr(0, 1 + random() % 40);
            bytes.remove_prefix(piece.size());
            std::string_view rest = held += piece;
            while (const std::optional<tether::Frame> frame = framer.decode(rest)) {
                frames.push_back(*frame);
            }
            held.erase(0, held.size() - rest.size());
        }
    });
    return frames;
}

} // namespace

class HostedPartsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void framesArriveWholeOrNotAtAll() {
        std::mt19937 random(8);
        for (int round = 0; round < 500; ++round) {
            tether::Framer framer;
            std::vector<tether::Frame> frames;
            std::string bytes;
            for (int count = 0; count < 12; ++count) {
                std::string payload(random() % 100, '\0');
                std::ranges::generate(payload, [&random] { return static_cast<char>(random()); });
                frames.push_back({static_cast<tether::Kind>('0' + random() % 3), payload});
                bytes += framer.encode(frames.back());
            }
            QVERIFY(decodedInPieces(bytes, random) == frames);

            const std::size_t place = random() % (bytes.size() / 2);
            const std::size_t size = 5 + random() % 100;
            round % 2 == 0 ? bytes.erase(place, size) : bytes.insert(place, bytes.substr(place, size));
            const std::vector<tether::Frame> before = decodedInPieces(bytes, random);
            QVERIFY(before.size() < frames.size());
            QVERIFY(std::ranges::equal(before, frames | std::views::take(before.size())));
        }
    }

    void silenceCountsOnlyWhereTheProbeCouldHaveBeenAnswered() {
        const hosted::Sighting closed{"203.0.113.7", true, "silent", "124"};
        QVERIFY(hosted::judge(closed).enforced);
        const auto enforcedWith = [&closed](std::string hosted::Sighting::*member, const char* value) {
            hosted::Sighting sighting = closed;
            sighting.*member = value;
            return hosted::judge(sighting).enforced;
        };
        for (const char* address : {"", "127.0.0.1", "10.1.2.3", "172.31.0.1", "192.168.0.1", "100.127.0.1",
                                    "198.19.0.1", "2001:db8::1"}) {
            QVERIFY2(!enforcedWith(&hosted::Sighting::address, address), address);
        }
        for (const char* lookup : {"0", "127", ""}) {
            QVERIFY2(!enforcedWith(&hosted::Sighting::lookup, lookup), lookup);
        }
        for (const char* probe : {"answered", "", "Killed"}) {
            QVERIFY2(!enforcedWith(&hosted::Sighting::probe, probe), probe);
        }
        QVERIFY(!hosted::judge({"203.0.113.7", false, "silent", "2"}).enforced);
    }
};

NODGATE_TEST(HostedPartsTest, "parts")
#include "parts_test.moc"
