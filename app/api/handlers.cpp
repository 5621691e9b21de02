// The ways of answering that several routes share.

#include "app/api/routes.h"
#include "core/base/digest.h"
#include "core/base/text.h"

#include <fstream>

namespace nodgate::api {

void forward(const Route& route, Json& params, Exchange& exchange) {
    exchange.reply(route.status, exchange.call(route.method, std::move(params)).head);
}

void forwardPlaced(const Route& route, Json& params, Exchange& exchange) {
    Json environment = rpc::environmentToJson();
    for (const auto& [name, value] : params["env"].members()) {
        environment.set(name, value);
    }
    const fs::path cwd = fs::path(exchange.site().cwd) / params["cwd"].str();
    params.set("env", environment).set("cwd", cwd.string());
    for (const char* key : {"path", "file"}) {
        if (params.has(key)) {
            params.set(key, (cwd / params[key].str()).string());
        }
    }
    forward(route, params, exchange);
}

void download(const Route& route, Json& params, Exchange& exchange) {
    exchange.stream(route.reply, exchange.call(route.method, std::move(params)).body);
}

void awaitEnd(const Route& route, Json& params, Exchange& exchange) {
    const std::int64_t seconds = params["seconds"].integer(30);
    if (seconds > 600) {
        throw badInput("a request waits for 600 seconds at most", "Ask again when it returns.");
    }
    const auto ended = exchange.callUntil(Clock::now() + std::chrono::seconds(seconds), route.method, params);
    exchange.reply(200,
                   ended ? ended->head : exchange.call(replaced(route.method, ".wait", ".get"), params).head);
}

void exportBundle(const Route& route, Json& params, Exchange& exchange) {
    const fs::path path = exchange.site().paths.data / ("api-export-" + randomHex(8) + ".zip");
    std::ifstream file;
    {
        const std::shared_ptr<void> removal(nullptr, [&path](void*) { std::remove(path.c_str()); });
        exchange.call(route.method, params.set("path", path.string()));
        file.open(path, std::ios::binary);
    }
    std::string part(std::size_t{1} << 20, '\0');
    while (file.read(part.data(), std::ssize(part)).gcount() > 0) {
        exchange.stream(route.reply, std::string_view(part).substr(0, file.gcount()));
    }
    if (!file.eof()) {
        throw Rejection(500, "the bundle cannot be read back", "Export it with the command line.");
    }
}

} // namespace nodgate::api
