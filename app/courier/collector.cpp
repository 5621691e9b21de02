// Spans or decisions, by OTLP/HTTP.

#include "app/courier/destination.h"
#include "core/base/masker.h"
#include "core/base/text.h"
#include "core/telemetry/otlp.h"
#include "core/webclient/client.h"

#include <algorithm>

namespace nodgate::courier {
namespace {

class Collector final : public Destination {
public:
    explicit Collector(const Json& settings)
        : m_settings(settings), m_spans(settings["kind"].str() == "spans"),
          m_url(settings["url"].str() + (m_spans ? "/v1/traces" : "/v1/logs")),
          m_headers(settings["headers"].toStrings()), m_client(settings["route"], timeoutSeconds) {
        std::vector<std::string> values;
        values.reserve(m_headers.size());
        for (const std::string& header : m_headers) {
            values.push_back(header.substr(header.rfind(' ') + 1));
        }
        m_masker = Masker(values);
        m_headers.insert(m_headers.end(), {"Content-Type: application/json", "Expect:"});
    }

    std::optional<Parcel> pack(const std::vector<telemetry::Entry>& entries) override {
        Json::Array items;
        for (const telemetry::Entry& entry : entries) {
            Json item = m_spans ? telemetry::spanOf(entry) : telemetry::logRecordOf(entry);
            if (!item.isNull() && (!m_spans || entry.span.sampled() || m_settings["unsampled"].boolean())) {
                items.push_back(std::move(item));
            }
        }
        if (items.empty()) {
            return {};
        }
        const std::int64_t count = std::ssize(items);
        const auto request = m_spans ? telemetry::tracesRequest : telemetry::logsRequest;
        return Parcel{request(m_settings["service"].str(), std::move(items)).dump(), count,
                      entries.back().position};
    }

    Attempt send(const Parcel& parcel) override {
        using enum Attempt::Next;
        webclient::Reply reply;
        try {
            reply = m_client.post(m_url, m_headers, parcel.body);
        } catch (const Error& error) {
            return {Retry, m_url + " cannot be reached: " + error.what()};
        }
        if (reply.status / 100 == 2) {
            const Json& partial = reply.body["partialSuccess"];
            const Json& rejected = partial[m_spans ? "rejectedSpans" : "rejectedLogRecords"];
            const auto dropped = std::clamp<std::int64_t>(
                parseInteger(rejected.str()).value_or(rejected.integer()), 0, parcel.count);
            return {GoOn,
                    dropped == 0
                        ? ""
                        : m_url + " rejected " + std::to_string(dropped) + quoted(partial["errorMessage"]),
                    dropped};
        }
        const std::string error =
            m_url + " answered " + std::to_string(reply.status) + quoted(reply.body["message"]);
        // Only these are about the data. Any other may pass, or be mended in the settings.
        if (reply.status == 400 || reply.status == 413) {
            return {GoOn, error, parcel.count};
        }
        return {reply.status == 401 || reply.status == 403 ? Restart : Retry, error, 0,
                std::min<std::int64_t>(reply.retryAfterSeconds, 3600) * 1000};
    }

private:
    static constexpr long timeoutSeconds = 10;

    std::string quoted(const Json& text) const {
        return text.str().empty() ? "" : ": " + revealed(elided(m_masker.mask(text.str()), 200));
    }

    Json m_settings;
    bool m_spans;
    std::string m_url;
    std::vector<std::string> m_headers;
    Masker m_masker;
    webclient::Client m_client;
};

} // namespace

std::unique_ptr<Destination> collector(const Json& settings) {
    return std::make_unique<Collector>(settings);
}

} // namespace nodgate::courier
