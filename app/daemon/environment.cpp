#include "app/daemon/environment.h"

#include "app/loop/worker.h"
#include "runtimes/runtime/runtime.h"

namespace nodgate::server {

runtime::Environment environmentFromJson(const Json& variables) {
    runtime::Environment environment;
    for (const auto& [name, value] : variables.members()) {
        environment[name] = value.str();
    }
    return environment;
}

fs::path expandHome(const std::string& path, const runtime::Environment& environment) {
    return path == "~" || path.starts_with("~/") ? runtime::valueOf(environment, "HOME") + path.substr(1)
                                                 : path;
}

runtime::Environment tlsEnvironment(const runtime::Environment& user) {
    return loop::only(user, {"SSL_CERT_FILE", "SSL_CERT_DIR"});
}

} // namespace nodgate::server
