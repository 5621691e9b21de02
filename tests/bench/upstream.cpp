#include "tests/bench/upstream.h"

#include "core/base/text.h"
#include "tests/bench_support/machine.h"

#include <algorithm>
#include <random>

namespace nodgate::bench {
namespace {

void sendEvents(std::int64_t count, localserver::Responder& responder) {
    responder.beginStream(200, {{"Content-Type", "text/event-stream"}});
    for (std::int64_t index = 0; index < count && responder.pause(std::chrono::milliseconds(1)); ++index) {
        responder.chunk("event: content_block_delta\ndata: {\"type\":\"content_block_delta\",\"index\":0,"
                        "\"delta\":{\"type\":\"text_delta\",\"text\":\" and then the test of step " +
                        std::to_string(index) + " passes\"}," + std::string(sentKey) +
                        std::to_string(nowMicroseconds()) + "}\n\n");
    }
}

void sendDownload(std::int64_t blocks, localserver::Responder& responder) {
    constexpr std::size_t sliceBytes = 64 << 10;
    const std::string_view block = downloadBlock();
    bool open =
        responder.raw("HTTP/1.1 200 OK\r\nContent-Type: application/octet-stream\r\nContent-Length: " +
                      std::to_string(blocks * std::ssize(block)) + "\r\n\r\n");
    for (std::int64_t index = 0; index < blocks; ++index) {
        for (std::size_t at = 0; at < block.size() && open; at += sliceBytes) {
            open = responder.raw(block.substr(at, sliceBytes));
        }
    }
}

} // namespace

std::string bodyFor(std::string_view name) {
    std::string body(name);
    body.resize(256, '.');
    return body;
}

const std::string& downloadBlock() {
    static const std::string block = [] {
        std::string bytes(1'000'000, '\0');
        std::ranges::generate(bytes, [noise = std::mt19937(bytes.size())]() mutable { return noise(); });
        return bytes;
    }();
    return block;
}

Upstream::Upstream(const fs::path& folder)
    : m_server([this](const auto& request, auto& responder) { answer(request, responder); },
               {.tlsHosts = {"127.0.0.1"}, .record = false}),
      m_caFile(folder / "upstream.pem") {
    writeFile(m_caFile, caPem());
}

void Upstream::answer(const localserver::Request& request, localserver::Responder& responder) const {
    const std::string& target = request.target;
    const std::int64_t number = parseInteger(target.substr(target.rfind('/') + 1)).value_or(0);
    if (target.starts_with("/events/")) {
        sendEvents(number, responder);
    } else if (target.starts_with("/download/")) {
        sendDownload(number, responder);
    } else if (target == "/v1/messages") {
        responder.reply(200, bodyFor(std::to_string(request.body.size())));
    } else {
        if (target == "/mark" && onMark) {
            onMark();
        }
        responder.reply(200, bodyFor(target));
    }
}

} // namespace nodgate::bench
