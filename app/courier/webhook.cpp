// Signed notices. Nothing of a reply but its status is used, so a webhook can answer nothing.

#include "app/courier/destination.h"
#include "core/base/clock.h"
#include "core/webclient/client.h"
#include "core/webhooks/notice.h"
#include "core/webhooks/signature.h"

#include <algorithm>
#include <deque>
#include <set>

namespace nodgate::courier {
namespace {

class Webhook final : public Destination {
public:
    explicit Webhook(const Json& settings)
        : m_settings(settings), m_client(settings["route"], timeoutSeconds) {}

    bool hear(const Json& approvals) override {
        std::vector<webhooks::Notice> waiting;
        std::set<std::string> told;
        bool news = false;
        for (const Json& approval : approvals.items()) {
            const webhooks::Notice& notice = waiting.emplace_back(webhooks::Notice::ofWaiting(approval));
            news = news || std::ranges::count(m_waiting, notice.id, &webhooks::Notice::id) == 0;
            told.insert(m_toldWaiting.extract(notice.id));
        }
        m_waiting = std::move(waiting);
        m_toldWaiting = std::move(told);
        return news && wants(webhooks::approvalWaiting);
    }

    /// One at a time, so that an approval is never told of after it has been answered.
    std::optional<Parcel> pack(const std::vector<telemetry::Entry>& entries) override {
        for (const webhooks::Notice& notice : m_waiting) {
            if (wants(notice.type) && !m_toldWaiting.contains(notice.id)) {
                return Parcel{notice.body(), 1, 0, notice.id, notice.timeMs};
            }
        }
        for (const telemetry::Entry& entry : entries) {
            const auto notice = webhooks::Notice::of(entry);
            // One answer may release many requests, each with its receipt.
            if (notice && wants(notice->type) && std::ranges::count(m_recent, notice->id) == 0) {
                return Parcel{notice->body(), 1, entry.position, notice->id, notice->timeMs};
            }
        }
        return {};
    }

    Attempt send(const Parcel& parcel) override {
        Attempt attempt = post(parcel);
        if (!attempt.error.empty() && nowMs() - parcel.timeMs > patienceMs) {
            attempt = {Attempt::Next::GoOn, attempt.error, 1};
        }
        if (attempt.next == Attempt::Next::GoOn && parcel.position == 0) {
            m_toldWaiting.insert(parcel.id);
        } else if (attempt.next == Attempt::Next::GoOn) {
            m_recent.push_front(parcel.id);
            m_recent.resize(mostRecent);
        }
        return attempt;
    }

private:
    static constexpr long timeoutSeconds = 15;
    static constexpr std::int64_t patienceMs = 24L * 3600 * 1000;
    static constexpr std::size_t mostRecent = 64;

    bool wants(const std::string& type) const {
        return std::ranges::count(m_settings["events"].items(), Json(type)) > 0;
    }

    Attempt post(const Parcel& parcel) {
        std::vector<std::string> headers =
            webhooks::signedHeaders(m_settings["secret"].str(), parcel.id, nowMs() / 1000, parcel.body);
        headers.emplace_back("Content-Type: application/json");
        try {
            const webclient::Reply reply = m_client.post(m_settings["url"].str(), headers, parcel.body);
            if (reply.status / 100 == 2) {
                return {};
            }
            return {Attempt::Next::Retry,
                    "the webhook answered " + std::to_string(reply.status) +
                        (reply.status / 100 == 3 ? ", and no redirect is followed" : ""),
                    0, std::min<std::int64_t>(reply.retryAfterSeconds, 3600) * 1000};
        } catch (const Error& error) {
            return {Attempt::Next::Retry, std::string("the webhook cannot be reached: ") + error.what()};
        }
    }

    Json m_settings;
    webclient::Client m_client;
    std::vector<webhooks::Notice> m_waiting;
    std::set<std::string> m_toldWaiting;
    std::deque<std::string> m_recent;
};

} // namespace

std::unique_ptr<Destination> webhook(const Json& settings) {
    return std::make_unique<Webhook>(settings);
}

} // namespace nodgate::courier
