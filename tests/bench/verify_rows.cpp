#include "core/base/paths.h"
#include "core/bundle/export.h"
#include "core/receipts/ledger.h"
#include "core/receipts/receipt.h"
#include "tests/bench/rows.h"
#include "tests/bench_support/machine.h"
#include "tests/bench_support/programs.h"

#include <poll.h>
#include <sodium.h>

#include <future>
#include <thread>

namespace nodgate::bench {
namespace {

/// A request's decision and its result, by turns.
Event sampleEvent(std::int64_t number) {
    const std::string url =
        "https://registry.example.com/left-pad/-/left-pad-1.3." + std::to_string(number / 2) + ".tgz";
    if (number % 2 == 0) {
        return {.kind = "http",
                .verdict = "allow",
                .rule = "balanced:network.rules[3]",
                .summary = "GET " + url,
                .by = "policy",
                .detail = Json::object({{"request", number / 2},
                                        {"method", "GET"},
                                        {"url", url},
                                        {"program", "/usr/bin/node"},
                                        {"digest", sha256Hex(url)}})};
    }
    return {.kind = "result",
            .summary = "200, 4,096 bytes",
            .by = "nodgate",
            .detail =
                Json::object({{"decision", number}, {"status", 200}, {"bytes", 4096}, {"ms", number % 90}})};
}

/// Records a sealed run of `count` receipts through the daemon's own ledger.
void recordRun(const fs::path& database, const receipts::SigningKey& key, const Json& record,
               std::int64_t count) {
    receipts::Ledger ledger(database, key, [](const std::function<void()>& calls) { calls(); });
    const auto await = [](const std::function<void(receipts::Ledger::Done)>& start) {
        const auto result = std::make_shared<std::promise<std::string>>();
        start([result](const std::string& failure, std::int64_t /*seq*/) { result->set_value(failure); });
        if (const std::string failure = result->get_future().get(); !failure.empty()) {
            throw refused(failure);
        }
    };
    await([&](const auto& done) { ledger.open(record, "version: 1\n", {.kind = "start"}, done); });
    for (std::int64_t number = 2; number < count; ++number) {
        ledger.append(record["id"].str(), sampleEvent(number));
        if (number % 20'000 == 0) {
            stopIfInterrupted();
            await([&](const auto& done) { ledger.flush(done); });
        }
    }
    await([&](const auto& done) { ledger.seal(record, "", Json::object(), done); });
}

struct Verified {
    double exportSeconds;
    double seconds;
    double megabytes;
    std::vector<store::StoredReceipt> sample;
};

Verified exportAndVerify(const fs::path& folder, std::int64_t count) {
    makePrivateDirectory(folder);
    const auto key = receipts::SigningKey::loadOrCreate(folder / "signing.key");
    const Json record = Json::object({{"id", "0123456789ab"}, {"task", ""}});
    recordRun(folder / "nodgate.db", key, record, count);
    store::Store store(folder / "nodgate.db");
    Verified result{.sample = store.receipts(record["id"].str(), 1, 1000)};
    double start = nowMicroseconds();
    bundle::exportBundle(store, key, record, "", folder / "run.zip",
                         [](std::size_t) { stopIfInterrupted(); });
    result.exportSeconds = (nowMicroseconds() - start) / 1e6;

    const runtime::ErrorCapture output;
    start = nowMicroseconds();
    runtime::Child verify(
        {siblingProgram("nodgate"), "verify", "--json", "--key", key.publicText(), folder / "run.zip"}, {},
        {-1, output.fd(), output.fd()});
    // The kernel's own count of a child's peak includes that of this process.
    for (pollfd ended{verify.endedFd(), POLLIN, 0}; ::poll(&ended, 1, 50) <= 0;) {
        stopIfInterrupted();
        try {
            result.megabytes = peakMegabytes(verify.pid());
        } catch (const std::exception&) { // It has just ended.
        }
    }
    result.seconds = (nowMicroseconds() - start) / 1e6;
    if (verify.wait() != 0 || Json::parse(output.text())["receipts"].integer() != count) {
        throw refused("the bundle does not verify: " + output.text());
    }
    return result;
}

/// Signatures a second, on all cores, of texts that are in memory already.
double bareVerifyRate(const std::vector<store::StoredReceipt>& sample, int seconds) {
    constexpr std::size_t signatureMember = 137; // What a receipt's line has beyond the text that is signed.
    std::array<unsigned char, crypto_sign_PUBLICKEYBYTES> publicKey{};
    std::array<unsigned char, crypto_sign_SECRETKEYBYTES> secretKey{};
    crypto_sign_keypair(publicKey.data(), secretKey.data());
    using Signature = std::array<unsigned char, crypto_sign_BYTES>;
    std::vector<std::pair<std::vector<unsigned char>, Signature>> texts;
    for (const store::StoredReceipt& receipt : sample) {
        auto& [text, signature] = texts.emplace_back();
        text.assign(receipt.line.begin(), receipt.line.end() - signatureMember);
        crypto_sign_detached(signature.data(), nullptr, text.data(), text.size(), secretKey.data());
    }
    const double start = nowMicroseconds();
    const auto verifyAll = [&] {
        double count = 0;
        while (nowMicroseconds() < start + seconds * 1e6) {
            for (const auto& [text, signature] : texts) {
                if (crypto_sign_verify_detached(signature.data(), text.data(), text.size(),
                                                publicKey.data()) != 0) {
                    throw refused("libsodium refuses its own signature");
                }
                ++count;
            }
        }
        return count;
    };
    std::vector<std::future<double>> cores(std::max(1U, std::thread::hardware_concurrency()));
    std::ranges::generate(cores, [&] { return std::async(std::launch::async, verifyAll); });
    double total = 0;
    for (std::future<double>& core : cores) {
        total += core.get();
    }
    return total / (nowMicroseconds() - start) * 1e6;
}

const Group verifyRows("verify", 110, [](Bench& bench) {
    const std::int64_t count = std::int64_t{bench.seconds} * 200'000;
    const Verified tenth = exportAndVerify(bench.folder / "tenth", count / 10);
    const Verified ours = exportAndVerify(bench.folder / "whole", count);
    const double bare = static_cast<double>(count) / bareVerifyRate(ours.sample, bench.seconds);
    bench.note("The bundle to verify is " +
               figure(static_cast<double>(fs::file_size(bench.folder / "whole/run.zip")) / 1e6) +
               " MB, and took " + figure(ours.exportSeconds, 1) +
               " s to export. libsodium's time is scaled from " + std::to_string(bench.seconds) +
               " s of its work.");
    bench.add({.work = "verify " + figure(static_cast<double>(count)) + " receipts",
               .ours = figure(ours.seconds, 1) + " s; it peaks at " + figure(ours.megabytes, 1) +
                       " MB, and at " + figure(tenth.megabytes, 1) + " MB for a tenth of them",
               .peers = "libsodium's bare verify on all cores " + figure(bare, 1) + " s",
               .ratio = times(ours.seconds / bare),
               .target = "within 1.5×, in constant memory",
               .holds = ours.seconds <= 1.5 * bare && ours.megabytes < 1.2 * tenth.megabytes});
});

} // namespace
} // namespace nodgate::bench
