// Screenshots as evidence.

#include "app/daemon/browser/browser_session.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/bundle/format.h"

namespace nodgate::server {
namespace {

constexpr std::size_t mostPictures = 200;
/// Below that, so that an agent cannot use up the room for a person's.
constexpr std::size_t mostUnaskedPictures = 100;
constexpr std::size_t mostUnaskedBytes = 32 << 20;
constexpr std::size_t largestScreenshot = 4 << 20;
constexpr int screenshotMs = 30'000;

const char* pictureCause(const std::string& told) {
    return told == "agent" ? "agent" : told == "card" ? "card" : "end";
}

} // namespace

void BrowserSession::screenshot(const std::string& by, const Call& call) {
    requireOpen(true);
    if (m_pictures + m_screenshots.size() >= mostPictures) {
        throw refused("the run has " + std::to_string(mostPictures) + " screenshots, which is the limit");
    }
    m_screenshots.emplace(++m_lastScreenshot, std::pair(by, call));
    m_screenshotTimer.start(screenshotMs);
    m_guard.send("capture", Json::object({{"id", m_lastScreenshot}}));
}

void BrowserSession::failScreenshots(const Error& error) {
    for (const auto& [id, asker] : std::exchange(m_screenshots, {})) {
        asker.second.fail(error);
    }
}

void BrowserSession::keepPicture(rpc::Message& message) {
    const Json& head = message.head;
    const auto asked = m_screenshots.extract(head["id"].integer());
    const std::optional<Call> call = asked ? std::optional(asked.mapped().second) : std::nullopt;
    if (message.body.empty() || message.body.size() > largestScreenshot) {
        if (call) {
            call->fail(refused("there is no screenshot: " + revealed(head["fault"].str())));
        }
        return;
    }
    const auto full = [this] {
        return m_pictures >= mostUnaskedPictures || m_pictureBytes >= mostUnaskedBytes;
    };
    if (!call && (head["id"].integer() != 0 || full())) {
        return;
    }
    const std::string digest = sha256Hex(message.body);
    if (std::exchange(m_lastPicture, digest) == digest && !call) {
        return;
    }
    const bool hadRoom = !full();
    ++m_pictures;
    m_pictureBytes += message.body.size();
    const std::string name = bundle::screenshotName(digest, head["format"].str() == "jpg");
    const std::string cause = call ? "person" : pictureCause(head["cause"].str());
    const Json detail = Json::object({{"file", name},
                                      {"sha256", digest},
                                      {"bytes", message.body.size()},
                                      {"url", elided(head["url"].str(), 2048)},
                                      {"cause", cause}});
    const auto stored = [call, detail, picture = call ? message.body : ""](const std::string& failure,
                                                                           std::int64_t seq) {
        if (call) {
            failure.empty() ? call->reply(Json(detail).set("seq", seq), picture)
                            : call->fail(unstorable("the screenshot was not kept", failure));
        }
    };
    m_journal.attach({.kind = "screenshot",
                      .summary = "Screenshot of " + elided(m_journal.masker().mask(head["url"].str()), 200),
                      .by = call               ? asked.mapped().first
                            : cause == "agent" ? "agent"
                                               : "nodgate",
                      .detail = detail},
                     name, std::move(message.body), stored);
    if (hadRoom && full()) {
        m_journal.add(
            {.kind = "worker",
             .summary = "Screenshots have reached their limit; only those that you take are still kept",
             .by = "nodgate"});
    }
}

} // namespace nodgate::server
