#include "core/proxy/reply_screen.h"

#include "core/base/text.h"
#include "core/proxy/bytes.h"

#include <algorithm>

namespace nodgate::proxy {
namespace {

constexpr std::size_t windowBytes = 256 << 10;
/// Read again with the next window, so that the cut hides nothing.
constexpr std::size_t overlapBytes = 8 << 10;
constexpr std::size_t sniffBytes = 512;

bool namesText(std::string_view type) {
    return std::ranges::any_of(std::array{"text/", "json", "xml", "javascript", "yaml"},
                               [&](const char* word) { return type.find(word) != std::string_view::npos; });
}

/// The server chooses the Content-Type, so the bytes have the last word.
bool looksBinary(std::string_view start) {
    std::size_t odd = 0;
    for (std::string_view rest = start.substr(0, sniffBytes); !rest.empty();) {
        const CodePoint point = decodeUtf8(rest);
        odd += !point.valid || point.value < '\t' ? 1 : 0;
        rest.remove_prefix(point.length);
    }
    const bool utf16 = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
    return !utf16 && 10 * odd > std::min(start.size(), sniffBytes);
}

} // namespace

ReplyScreen::ReplyScreen(Services& services, const Url& url, Talk talk, http::Head& head)
    : m_services(services), m_reservation(services), m_url(url), m_talk(talk), m_status(head.status) {
    const auto isCoding = [](const Header& header) {
        return equalsIgnoringCase(header.name, "Content-Encoding");
    };
    std::ranges::remove_copy_if(head.headers, std::back_inserter(m_headers), isCoding);
    if (!head.hasBody) {
        return;
    }
    if (policy::isProvider(services.judge.policy().network, url.endpoint.host)) {
        m_meter.emplace();
    }
    const std::string type = join(http::listedIn(head.headers, "Content-Type"), ",");
    const bool events = type.find("text/event-stream") != std::string::npos;
    if (const auto codecs =
            scan::parseContentEncoding(join(http::listedIn(head.headers, "Content-Encoding"), ","))) {
        for (const scan::Codec codec : *codecs) {
            m_decoders.emplace_back(codec, services.limits.heldBytes);
        }
    } else {
        m_problem = "its Content-Encoding is unknown";
    }
    if (events && m_problem.empty()) {
        m_mode = Mode::Events;
        head.contentLength.reset();
        std::erase_if(head.headers, isCoding);
    } else if (talk != Talk::Plain || namesText(type)) {
        m_mode = Mode::Text;
    }
}

bool ReplyScreen::scans() const {
    return m_talk != Talk::Plain ||
           m_services.judge.policy().inspect.injectionMode() != policy::InspectMode::Off;
}

bool ReplyScreen::holds() const {
    return m_talk != Talk::Plain ||
           m_services.judge.policy().inspect.injectionMode() >= policy::InspectMode::Ask;
}

void ReplyScreen::feed(std::string bytes, bool last) {
    m_ended = last;
    if (m_mode != Mode::Unread && m_problem.empty() && !bytes.empty()) {
        decode(bytes, 0);
    }
    if (m_mode != Mode::Events) {
        appendTaking(m_raw, std::move(bytes));
    }
}

void ReplyScreen::decode(std::string_view bytes, std::size_t layer) {
    if (layer == m_decoders.size()) {
        if (m_meter) {
            m_meter->feed(bytes);
        }
        if (m_mode == Mode::Events) {
            m_events.feed(bytes);
        } else if (m_mode != Mode::Unread) {
            m_text.append(bytes);
            sniff();
        }
        return;
    }
    using Status = scan::Decompressor::Status;
    const Status status =
        m_decoders[layer].feed(bytes, [&](std::string_view out) { decode(out, layer + 1); });
    if (status == Status::TooLarge) {
        m_problem = "it inflates to more than " + sizeText(m_services.limits.heldBytes);
    } else if (status == Status::Corrupt) {
        m_problem = "it is not compressed as its Content-Encoding says";
    }
}

void ReplyScreen::sniff() {
    if (m_mode == Mode::Unsure && m_text.size() >= sniffBytes) {
        m_mode = looksBinary(m_text) ? Mode::Unread : Mode::Text;
    }
    if (m_mode == Mode::Unread) {
        m_text = std::string();
    }
}

Attempt ReplyScreen::attemptWith(std::string text) {
    HttpResponse response{m_url, m_status, std::exchange(m_headers, {}), std::move(text)};
    if (m_mode == Mode::Events && m_begun) {
        response.headers.push_back({"Content-Type", "text/event-stream"});
    }
    return {std::move(response)};
}

std::optional<Attempt> ReplyScreen::unjudged() {
    if (m_finished || m_text.empty() || holds()) {
        return std::nullopt;
    }
    return attemptWith(std::exchange(m_text, {}));
}

bool ReplyScreen::isNews(const std::vector<Finding>& findings) {
    const std::size_t known = m_reported.size();
    for (const Finding& finding : findings) {
        m_reported.insert(finding.id);
    }
    return m_reported.size() > known;
}

std::optional<ReplyScreen::Portion> ReplyScreen::next() {
    // What only streams is bounded by the connection, and must go on however full the gate is.
    const std::size_t held = m_raw.size() + m_text.size() + m_events.heldBytes();
    m_reservation.resize(held > 2 * windowBytes ? held : 0);
    if (m_finished) {
        return std::nullopt;
    }
    auto portion = m_mode == Mode::Events ? nextEvent() : nextText();
    m_begun = m_begun || portion;
    return portion;
}

std::optional<ReplyScreen::Portion> ReplyScreen::nextEvent() {
    if (!m_begun) {
        return Portion{{}, attemptWith({})};
    }
    auto event = m_events.next();
    if (!event && m_ended && m_problem.empty()) {
        m_finished = true;
        event = m_events.takeRest();
    }
    if (event) {
        return Portion{*event, attemptWith(std::move(*event))};
    }
    if (m_events.heldBytes() > m_services.limits.heldBytes) {
        m_problem = "an event is longer than " + sizeText(m_services.limits.heldBytes);
    }
    if (!m_problem.empty()) {
        throw Failure{502, "limit.reply", "the event stream cannot be read: " + m_problem, "Ask for less."};
    }
    return std::nullopt;
}

std::optional<ReplyScreen::Portion> ReplyScreen::nextText() {
    if (m_mode != Mode::Unread && holds() &&
        std::max(m_raw.size(), m_text.size()) > m_services.limits.heldBytes) {
        m_problem = "it is longer than " + sizeText(m_services.limits.heldBytes);
    }
    if (m_mode != Mode::Unread && !m_problem.empty()) {
        return unreadable();
    }
    if (!scans() || m_mode == Mode::Unread) {
        m_text.clear();
    } else if (m_ended) {
        m_finished = true;
        return Portion{std::move(m_raw), attemptWith(std::move(m_text))};
    } else if (holds()) {
        return std::nullopt;
    } else if (m_text.size() >= windowBytes) {
        std::string overlap = m_text.substr(m_text.size() - overlapBytes);
        return Portion{std::exchange(m_raw, {}), attemptWith(std::exchange(m_text, std::move(overlap)))};
    }
    if (!m_begun) {
        return Portion{std::exchange(m_raw, {}), attemptWith({})};
    }
    return m_raw.empty() ? std::nullopt : std::optional(Portion{std::exchange(m_raw, {})});
}

/// If it is let through, the rest passes unread.
ReplyScreen::Portion ReplyScreen::unreadable() {
    m_mode = Mode::Unread;
    Attempt attempt = attemptWith(std::exchange(m_text, {}).substr(0, windowBytes));
    attempt.unreadable = m_problem;
    return {std::exchange(m_raw, {}), std::move(attempt)};
}

} // namespace nodgate::proxy
