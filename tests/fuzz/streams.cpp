// Framings. Each must read the same wherever its stream is cut.

#include "core/base/text.h"
#include "core/http/events.h"
#include "core/http/parser.h"
#include "core/http/websocket.h"
#include "core/policy/body.h"
#include "core/proxy/database/postgres_wire.h"
#include "core/proxy/database/statements.h"
#include "core/proxy/reply_screen.h"
#include "core/rpc/message.h"
#include "core/tunnel/wire.h"
#include "core/usage/meter.h"
#include "tests/fuzz/target.h"

namespace nodgate::fuzz {
namespace {

using Records = std::vector<std::string>;

std::string rpcFrame(const Json& head, Input body) {
    std::string frame;
    rpc::encode(frame, head, body);
    return frame;
}

FUZZ(rpc, rpcFrame(Json::object({{"method", "run.list"}, {"id", 1}}), "body") +
              rpcFrame(Json::object({{"status", 2}, {"message", "no"}}), "")) {
    return sameInPieces(input, [](const Pieces& pieces) {
               rpc::Decoder decoder;
               Records records;
               try {
                   for (const Input piece : pieces) {
                       decoder.feed(piece);
                       while (const auto message = decoder.next()) {
                           records.push_back(rpcFrame(message->head, message->body) +
                                             describe(rpc::errorFromJson(message->head)));
                       }
                   }
               } catch (const Error&) {
                   records.emplace_back();
               }
               return records;
           }).size() == 2;
}

/// The whole message, or nothing.
std::optional<Records> readHttp(http::Parser::Kind kind, const Pieces& pieces) {
    http::Parser parser(kind);
    std::string held;
    std::string body;
    std::size_t total = 0;
    try {
        for (const Input piece : pieces) {
            held += piece;
            for (std::size_t used = 1; used > 0 && !held.empty() && !parser.done(); total += used) {
                used = parser.feed(held, body);
                held.erase(0, used);
            }
        }
        if (!parser.done() && parser.headDone()) {
            parser.feedEnd();
        }
    } catch (const http::Malformed&) {
        return std::nullopt;
    }
    if (!parser.done()) {
        return std::nullopt;
    }
    const http::Head& head = parser.head();
    Records records{head.method, head.target, head.reason, std::to_string(head.status),
                    std::to_string(total)};
    for (const Header& header : head.headers) {
        records.push_back(header.name + ": " + header.value);
    }
    // The gate writes these out again, so none may hold the end of a line.
    expect(join(records, "").find_first_of("\r\n\0"s) == Input::npos);
    expect(!head.hasBody || head.contentLength.value_or(body.size()) == body.size());
    records.push_back(body);
    return records;
}

FUZZ(http,
     "POST /a?b HTTP/1.1\r\nHost: a.test\r\nTransfer-Encoding: chunked\r\n\r\n3;x=y\r\nabc\r\n0\r\nT: "
     "v\r\n\r\n",
     "PUT http://a.test/ HTTP/1.0\r\nContent-Length: 2\r\nConnection: keep-alive\r\n\r\nabGET",
     "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nA: b,\r\n c\r\n\r\n1\r\na\r\n0\r\n\r\n",
     "HTTP/1.0 404 Not Found\r\n\r\nuntil the end") {
    using Kind = http::Parser::Kind;
    const Kind kind = input.starts_with("HTTP") ? Kind::Response : Kind::Request;
    return sameInPieces(input, [kind](const Pieces& pieces) { return readHttp(kind, pieces); }).has_value();
}

std::vector<http::SocketMessage> readSocket(http::Side writer, const Pieces& pieces) {
    constexpr std::size_t limit = 300;
    http::SocketReader reader(writer, limit);
    std::vector<http::SocketMessage> messages;
    std::string held;
    try {
        for (const Input piece : pieces) {
            Input rest = held += piece;
            while (auto message = reader.read(rest)) {
                expect(message->payload.size() <= limit);
                messages.push_back(std::move(*message));
            }
            expect(reader.heldBytes() <= limit);
            held.erase(0, held.size() - rest.size());
        }
    } catch (const http::BadFrame&) {
    }
    return messages;
}

FUZZ(websocket, "\x01\x02he\x89\x01p\x80\x03llo\x88\x04\x03\xE8ok", "\x82\x83mask\x01\x02\x03",
     "\x82\x7E\x00\x80"s + std::string(128, 'x')) {
    bool any = false;
    for (const http::Side side : {http::Side::Client, http::Side::Server}) {
        const auto read = [side](const Pieces& pieces) { return readSocket(side, pieces); };
        for (const http::SocketMessage& message : sameInPieces(input, read)) {
            expect(read(Pieces::whole(http::frameOf(message, side))) == std::vector{message});
            any = true;
        }
    }
    return any;
}

FUZZ(sse, "event: a\ndata: one\ndata:two\n\n: note\r\n\r\ndata\r\rdata: open") {
    const Records data = sameInPieces(input, [input](const Pieces& pieces) {
        http::EventSplitter splitter;
        std::string passed;
        Records found;
        for (const Input piece : pieces) {
            splitter.feed(piece);
            while (const auto event = splitter.next()) {
                passed += *event;
                found.push_back(http::eventData(*event));
            }
        }
        expect(passed + splitter.takeRest() == input);
        std::erase(found, ""); // The line feed of a CRLF that was cut comes by itself.
        return found;
    });
    std::ignore = policy::eventData(input);
    return !data.empty();
}

FUZZ(usage, R"(data: {"usage":{"input_tokens":3,"cache_read_input_tokens":4,"output_tokens":5}})",
     R"({"usageMetadata": {"promptTokenCount":9223372036854775807,"candidatesTokenCount":2}})",
     R"({"usage":{"prompt_tokens":1,"completion_tokens":2,"prompt_tokens_details":{"cached_tokens":1}}})") {
    const Json tokens = sameInPieces(input, [](const Pieces& pieces) {
        usage::Meter meter;
        for (const Input piece : pieces) {
            meter.feed(piece);
        }
        usage::Tokens sum = meter.tokens();
        sum += meter.tokens();
        expect(sum.input >= 0 && sum.output >= 0 && sum.cached >= 0);
        return sum.toJson();
    });
    return usage::Tokens::fromJson(tokens).any();
}

FUZZ(postgres, "\0\3\0\0user\0me\0options\0-c search_path=a\\ b --nodgate.token=t\0DateStyle\0it's\0\0"s,
     "p\0s\0\0\1\0\1\0\2\0\0\0\1x\xFF\xFF\xFF\xFF\0\0"s) {
    namespace pg = proxy::postgres;
    using proxy::Failure;
    if (input.size() >= pg::headerBytes) {
        attempt<Failure>([input] { return pg::bodySize(input.substr(0, pg::headerBytes)); });
    }
    if (const auto bind = attempt<Failure>([input] { return pg::Bind::parse(input); })) {
        expect(join(bind->values, "").size() <= input.size());
    }
    const auto startup = attempt<Failure>([input] { return pg::Startup::parse(input); });
    if (startup) {
        // The server must read what was judged, and never the gate's own settings.
        const pg::Startup passed = pg::Startup::parse(startup->encoded().substr(4));
        expect(passed.parameters == startup->parameters && passed.token.empty() && passed.target.empty());
        expect(passed.settingsAsSql() == startup->settingsAsSql() &&
               passed.database() == startup->database());
    }
    return startup.has_value();
}

std::string tunnelStream() {
    return "motd\n\x01nodgate tunnel\x02\0\0\0\0\0\0\0\0\x08\0\0\0\0\0\0\0\0\1\0\0\0\0\0\0\0\2{}"
           "\3\0\0\0\1\0\0\0\3abc\0\0\0\0\0\0\0\0\x08\0\0\0\0\0\0\0\x09"s;
}

FUZZ(tunnel, tunnelStream()) {
    return sameInPieces(input, [](const Pieces& pieces) {
               tunnel::Wire wire;
               wire.send(tunnel::Kind::Data, 1, "kept for the peer");
               wire.restart();
               Records records;
               try {
                   for (const Input piece : pieces) {
                       wire.feed(piece);
                       while (const auto frame = wire.next()) {
                           expect(frame->kind > tunnel::Kind::Received && frame->kind <= tunnel::Kind::Reset);
                           records.push_back(std::to_string(frame->stream).append(frame->payload));
                       }
                   }
                   records.emplace_back(wire.output());
               } catch (const Error&) {
               }
               return records;
           }).size() == 3;
}

/// Each section is a message: ">" from the client or "<" from the server, its type, and its body.
FUZZ(
    postgres_talk,
    "<R\0\0\0\12SCRAM-SHA-256-PLUS\0SCRAM-SHA-256\0\0|>px|<Sclient_encoding\0UTF8\0|<ZI|>Ps\0SELECT $1\0\0\0|"
    ">B\0s\0\0\0\0\1\0\0\0\1x\0\0|>E\0\0\0\0\0|<1|<C|>CSs\0|>S|<ZI|>QCOPY t FROM STDIN\0|<G|>dx|>c|<E\0|<ZI|"
    ">QSELECT '\\'\0"s) {
    namespace pg = proxy::postgres;
    using Kind = proxy::Statements::Step::Kind;
    proxy::Statements statements;
    const auto fromClient = [&statements](const pg::Message& message) {
        const proxy::Statements::Step step = statements.examine(message);
        // Nothing that runs or carries data passes unjudged, and what is judged is what the server gets.
        expect(step.kind != Kind::Pass || Input("QPBFd").find(message.type) == Input::npos);
        expect(step.kind != Kind::Judge || message.type != 'Q' ||
               message.body.starts_with(pg::terminated(step.sql.text)));
        if (step.kind == Kind::Refuse) {
            expect(!statements.refuse(message, step.failure).starts_with(message.encoded()));
        } else if (step.kind != Kind::Drop) {
            expect(statements.pass(message).starts_with(message.encoded()));
        }
    };
    return succeeds<proxy::Failure>([&] {
        for (const Input section : sections(input, "|")) {
            if (section.size() < 2 || section[1] == 0) {
                continue;
            }
            const pg::Message message{section[1], std::string(section.substr(2))};
            if (section[0] != '>') {
                const std::string passed = statements.translate(message);
                expect(pg::bodySize(passed.substr(0, pg::headerBytes)) + pg::headerBytes == passed.size());
            } else if (statements.ready()) {
                fromClient(message);
            }
        }
    });
}

/// The first line is the Content-Type, the second the Content-Encoding, and the rest the body. For "gzip",
/// the target compresses it.
FUZZ(reply, "text/plain\ngzip\nhello", "text/event-stream\ngzip\ndata: a\r\n\r\ndata: open",
     "image/png\n\n" + std::string(600, '\1'), "application/json\nzstd, identity\n" + zstdPacked("{}")) {
    static proxy::Services services({.policy = policy::parse("version: 1\ninspect: {injection: deny}", "p"),
                                     .limits = {.heldBytes = 1 << 16}});
    static const Url url = Url::parse("https://a.test/");
    http::Head head;
    head.hasBody = true;
    const std::string type(takeLine(input));
    const std::string coding(takeLine(input));
    head.headers = {{"Content-Type", type}, {"Content-Encoding", coding}};
    const std::string body = coding == "gzip" ? deflated(input, 31) : std::string(input);
    proxy::ReplyScreen screen(services, url, proxy::Talk::Plain, head);
    std::string passed;
    std::string judged;
    const auto feed = [&](Input piece, bool last) {
        screen.feed(std::string(piece), last);
        while (const auto portion = screen.next()) {
            passed += portion->bytes;
            judged += portion->attempt ? std::get<HttpResponse>(portion->attempt->action).body : "";
        }
    };
    if (!succeeds<proxy::Failure>([&] {
            for (const Input piece : Pieces::cut(body)) {
                feed(piece, false);
            }
            feed("", true);
        })) {
        return false;
    }
    // The agent gets every byte, and no text that was not judged.
    expect(passed == (screen.isEventStream() ? judged : body));
    expect(judged == input || !type.starts_with("text/") || (!coding.empty() && coding != "gzip") ||
           input.size() > services.limits.heldBytes / 2);
    return judged == input;
}

} // namespace
} // namespace nodgate::fuzz
