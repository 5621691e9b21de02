#include "runtimes/hosted/socket.h"

#include "core/base/digest.h"
#include "core/http/parser.h"
#include "core/http/websocket.h"
#include "runtimes/hosted/service.h"

#include <poll.h>
#include <unistd.h>

#include <array>

namespace nodgate::hosted {
namespace {

/// The toolbox closes on a message of more than 64 KiB.
constexpr std::size_t largestTyping = 32 << 10;

/// Returns what came after the reply's head.
std::string upgrade(const Account& account, Web& web, int server, const Address& address) {
    std::string request = "GET " + address.target + " HTTP/1.1\r\n";
    const bool usualPort = address.port == (address.secure ? 443 : 80);
    http::appendHeader(request, "Host", usualPort ? address.host : address.authority());
    http::appendHeader(request, "User-Agent", "nodgate/" NODGATE_VERSION);
    http::appendHeader(request, "Connection", "Upgrade");
    http::appendHeader(request, "Upgrade", "websocket");
    http::appendHeader(request, "Sec-WebSocket-Version", "13");
    http::appendHeader(request, "Sec-WebSocket-Key", toBase64(randomHex(8)));
    for (const std::string& line : web.headers()) {
        request += line + "\r\n";
    }
    web.send(request + "\r\n");

    http::Parser parser(http::Parser::Kind::ResponseWithoutBody);
    std::string held;
    for (std::string unused; !parser.headDone();) {
        pollfd readable{server, POLLIN, 0};
        const bool open = ::poll(&readable, 1, 30'000) > 0 && web.receive(held);
        held.erase(0, parser.feed(held, unused));
        if (!open && !parser.headDone()) {
            throw refused("no reply came from " + address.authority());
        }
    }
    if (parser.head().status != 101) {
        throw account.failure("open a terminal", {parser.head().status, held, jsonOrNull(held)});
    }
    return held;
}

} // namespace

void joinTerminal(const Account& account, Web web, const std::string& url, const std::string& typed,
                  int socket) {
    const int server = web.connect(url);
    std::string held = upgrade(account, web, server, Address::parse(url, "the toolbox"));
    const auto say = [&web](http::Opcode opcode, std::string payload) {
        web.send(http::frameOf({opcode, std::move(payload)}, http::Side::Client));
    };
    http::SocketReader reader(http::Side::Server, 1 << 20);
    for (bool open = true;;) {
        std::string_view rest = held;
        while (std::optional<http::SocketMessage> message = reader.read(rest)) {
            if (message->opcode == http::Opcode::Close) {
                return;
            }
            if (message->opcode == http::Opcode::Binary) {
                passOn(socket, message->payload);
            } else if (message->opcode == http::Opcode::Ping) {
                say(http::Opcode::Pong, message->payload);
            } else if (message->opcode == http::Opcode::Text) {
                const Json control = jsonOrNull(message->payload);
                if (control["status"].str() == "connected") {
                    say(http::Opcode::Binary, typed);
                } else if (control["status"].str() == "error") {
                    throw refused(account.clean(control["error"].str()));
                }
            }
        }
        held.erase(0, held.size() - rest.size());
        if (!open) {
            return;
        }
        std::array<pollfd, 2> watched{{{server, POLLIN, 0}, {socket, POLLIN, 0}}};
        ::poll(watched.data(), watched.size(), -1);
        if (watched[0].revents != 0) {
            open = web.receive(held);
        }
        if (watched[1].revents != 0 && open) {
            std::string bytes(largestTyping, '\0');
            const ssize_t count = ::read(socket, bytes.data(), bytes.size());
            if (count <= 0) {
                say(http::Opcode::Close, "\x03\xe8");
                return;
            }
            bytes.resize(static_cast<std::size_t>(count));
            say(http::Opcode::Binary, std::move(bytes));
        }
    }
}

} // namespace nodgate::hosted
