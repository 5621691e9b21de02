#pragma once

#include "app/browser/downloads.h"
#include "core/http/parser.h"

namespace nodgate::browser {

/// The agent's CDP endpoint. Each client gets a session of its own with the browser, so it can neither
/// see nor switch off what the guard has set up.
class Port {
public:
    struct Parts {
        DevTools& browser;
        Pages& pages;
        Hearings& hearings;
        View& view;
        Downloads& downloads;
        Files* files; ///< Null for a remote browser.
    };

    Port(Fd listener, Parts parts);

    void watch(std::vector<pollfd>& watched) const;
    /// Reads, acts and writes as far as it can without waiting.
    void serve();
    /// While held, commands wait in the order in which they came.
    void setHeld(bool held) { m_held = held; }

private:
    struct Client {
        explicit Client(Fd socket) : wire(std::move(socket)) {}

        Wire wire;
        http::Parser request{http::Parser::Kind::Request};
        http::SocketReader frames{http::Side::Client, largestMessage};
        enum class Stage { Asking, Waiting, Talking, Leaving } stage = Stage::Asking;
        std::string session; ///< Stands for "none" in its messages.
        std::deque<cdp::Envelope> waiting;
        std::size_t waitingBytes = 0;
    };
    using ClientPtr = std::shared_ptr<Client>;

    struct Session {
        std::weak_ptr<Client> client;
        std::string target;
        std::string parent;
        bool hearsDownloads = false;
    };

    // HTTP, in port_http.cpp.
    void readRequest(const ClientPtr& client);
    void route(const ClientPtr& client, const std::string& path, const std::string& query);
    void upgrade(const ClientPtr& client, const std::string& target);
    /// Answers with what `shape` makes of the command's result.
    void answerFrom(const ClientPtr& client, const std::string& method, const Json& params,
                    const std::function<Json(const Json&)>& shape);
    static void answer(Client& client, int status, const Json& body);

    void serve(const ClientPtr& client);
    void readCommands(const ClientPtr& client);
    void obey(const ClientPtr& client, cdp::Envelope command);
    /// Returns false where the guard has done all that the command needs.
    bool prepare(cdp::Envelope& command);
    void noteResult(const std::string& method, const std::string& session, const cdp::Envelope& reply);
    Json lent(const Json& paths) const;
    bool take(cdp::Envelope& event);
    void announce(const cdp::Envelope& event);
    void forget(const std::string& session);
    static void send(Client& client, cdp::Envelope message);

    Fd m_listener;
    Parts m_parts;
    bool m_held = false;
    std::vector<ClientPtr> m_clients;
    std::map<std::string, Session> m_sessions;
};

} // namespace nodgate::browser
