#pragma once

#include "core/http/events.h"
#include "core/proxy/calls.h"
#include "core/proxy/services.h"
#include "core/scan/compression.h"

#include <set>

namespace nodgate::proxy {

/// Cuts a reply into the portions that are judged before they pass. It decides nothing itself.
///
/// An event stream passes event by event. Other text is held whole where a finding could stop it,
/// and else streams while it is read in windows. Of anything else, only the head is read.
class ReplyScreen {
public:
    struct Portion {
        std::string bytes;              ///< What the agent gets.
        std::optional<Attempt> attempt; ///< What must be allowed first.
    };

    /// Takes out of `head` the length and coding of a body that the screen may rewrite.
    ReplyScreen(Services& services, const Url& url, Talk talk, http::Head& head);

    void feed(std::string bytes, bool last);
    /// Throws a Failure past a limit.
    std::optional<Portion> next();
    /// Text that has passed and was not judged yet, for a reply that ends early.
    std::optional<Attempt> unjudged();
    bool isEventStream() const { return m_mode == Mode::Events; }
    /// What a model's provider has reported so far.
    usage::Tokens tokens() const { return m_meter ? m_meter->tokens() : usage::Tokens(); }
    /// Whether any of these is the first of its name in this reply.
    bool isNews(const std::vector<Finding>& findings);

private:
    enum class Mode { Unsure, Text, Events, Unread };

    bool scans() const;
    bool holds() const;
    void decode(std::string_view bytes, std::size_t layer);
    void sniff();
    std::optional<Portion> nextEvent();
    std::optional<Portion> nextText();
    Portion unreadable();
    Attempt attemptWith(std::string text);

    Services& m_services;
    Reservation m_reservation;
    const Url& m_url;
    Talk m_talk;
    int m_status;
    http::Headers m_headers; ///< Until they are judged.
    std::set<std::string> m_reported;
    std::vector<scan::Decompressor> m_decoders;
    Mode m_mode = Mode::Unsure;
    std::string m_raw;     ///< Not yet passed.
    std::string m_text;    ///< Decoded, and not yet judged.
    std::string m_problem; ///< Why the rest cannot be read.
    http::EventSplitter m_events;
    std::optional<usage::Meter> m_meter;
    bool m_begun = false;
    bool m_ended = false;
    bool m_finished = false;
};

} // namespace nodgate::proxy
