#pragma once

#include "core/base/json.h"
#include "core/model/url.h"

#include <variant>
#include <vector>

namespace nodgate {

struct Header {
    std::string name;
    std::string value;
};

struct HttpRequest {
    std::string method;
    Url url;
    std::vector<Header> headers;
    std::string body;    ///< Whole, and still in its Content-Encoding.
    std::string program; ///< The path of the executable that sends it; empty where unknown.
};

/// A response, or a part of one: its head alone, a stretch of its body, or whole server-sent events.
struct HttpResponse {
    Url url; ///< Of the request.
    int status = 200;
    /// With a Content-Encoding among them, `body` must be whole. Leave it out for decoded parts.
    std::vector<Header> headers;
    std::string body;
};

/// Whole WebSocket messages and the payloads of control frames, all going one way.
struct WebSocketMessages {
    Url url;                           ///< Of the handshake, as http or https.
    std::vector<std::string> payloads; ///< Unmasked, joined and inflated.
    bool fromServer = false;
    /// The handshake was let through, so a network rule that asks has had its answer.
    bool admitted = false;
    std::string program;
};

/// JSON-RPC messages of one MCP session, in order. An item may be a batch.
struct McpMessages {
    /// Who wrote the messages. Where it is unknown, each message's shape tells.
    enum class Sender { Unknown, Client, Server };

    std::string server; ///< Its name, or its host; empty where unknown.
    std::vector<Json> messages;
    Sender sender = Sender::Unknown;
};

struct A2aMessages {
    std::vector<Json> messages;
    Json card; ///< An agent card, or null.
};

/// Opening a connection to a PostgreSQL server. Each statement on it is an action of its own.
struct DatabaseConnection {
    Endpoint endpoint;
    std::string program;
};

/// One or more statements.
struct SqlText {
    std::string text;
    std::vector<std::string> parameters; ///< Bound values, which are scanned for secrets.
    std::string host;                    ///< The database's host; empty where unknown.
};

/// Text for a shell, as an agent's tool call or `check` gives it.
struct CommandLine {
    std::string text;
};

/// One `execve`. Whatever that program starts is an action of its own.
struct ProgramStart {
    std::string path;                   ///< Absolute, as it was called.
    std::string realPath;               ///< Without symlinks; empty where unknown.
    std::vector<std::string> arguments; ///< From argv[0].
};

/// Files that an agent's own tool is about to write, move or delete.
struct FileEdit {
    /// Relative to the repository's top where they lie in it, and else absolute.
    std::vector<std::string> paths;
    std::string change; ///< The new text or the patch, to show on a card.
};

/// The run at the other end of a message.
struct Peer {
    std::string name;     ///< Its node's name, or outside a workflow its own.
    std::string identity; ///< The name of its identity.
    std::string tier;
    std::string workflow; ///< The name of its workflow; empty outside one.
    bool sameWorkflow = false;
};

/// Text that goes to another run, or comes from one.
struct PeerMessage {
    Peer peer;
    std::string text;
    bool received = false;
};

/// One call of the container gateway, or with `output` what it gives the agent.
struct ContainerCall {
    enum class Kind { List, Inspect, Logs, Exec };

    Kind kind = Kind::List;
    std::string container;              ///< Its name; empty for a list.
    std::vector<std::string> arguments; ///< From argv[0].
    std::string workdir = "/";
    /// The symbolic links that are known there, as `{path: target}`. An empty target could not be read.
    Json links;
    std::string obstacle; ///< What the engine told that rules the call out, as a sentence.
    std::optional<std::string> output;
};

/// What a page in the run's browser does.
struct BrowserAction {
    enum class Kind { Submit, Upload, Download };
    static constexpr std::array names{"submit", "upload", "download"};

    Kind kind = Kind::Submit;
    std::string host;    ///< Canonical; empty for an address that has none, such as data:.
    bool byForm = false; ///< An upload that submits a form too.
};

/// Something that was attempted but not understood. It is never allowed without asking.
struct Unparsed {
    std::string reason;
};

/// Everything that an agent can attempt, or be sent.
using Action = std::variant<HttpRequest, Unparsed, HttpResponse, WebSocketMessages, McpMessages, A2aMessages,
                            DatabaseConnection, SqlText, CommandLine, ProgramStart, FileEdit, PeerMessage,
                            ContainerCall, BrowserAction>;

} // namespace nodgate
