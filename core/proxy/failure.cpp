#include "core/proxy/failure.h"

#include "core/http/message.h"

namespace nodgate::proxy {
namespace {

Json bodyFor(const Failure& failure) {
    if (failure.rule.empty()) {
        return Json::object({{"error", "upstream"}, {"reason", failure.reason}, {"remedy", failure.advice}});
    }
    const bool denied = failure.status == 403;
    return Json::object({{"error", denied ? "denied" : "rejected"},
                         {"rule", failure.rule},
                         {"reason", failure.reason},
                         {denied ? "note" : "remedy", failure.advice}});
}

} // namespace

std::string replyFor(const Failure& failure, const Manner& manner) {
    return jsonReply(failure.status, bodyFor(failure).dump(), manner);
}

std::string jsonReply(int status, const std::string& json, const Manner& manner) {
    const std::string body = json + "\n";
    std::string out;
    http::appendStatusLine(out, status);
    http::appendHeader(out, "Content-Type", "application/json");
    http::appendHeader(out, "Content-Length", std::to_string(body.size()));
    if (status == 429) {
        http::appendHeader(out, "Retry-After", "60");
    } else if (status == 407) {
        http::appendHeader(out, "Proxy-Authenticate", "Basic realm=\"nodgate\"");
    }
    endReplyHead(out, manner);
    return manner.headOnly ? out : out + body;
}

void endReplyHead(std::string& out, const Manner& manner) {
    if (!manner.keepAlive || !manner.http11) {
        http::appendHeader(out, "Connection", manner.keepAlive ? "keep-alive" : "close");
    }
    out.append("\r\n");
}

} // namespace nodgate::proxy
