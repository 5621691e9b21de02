// The user's keyring. No method gives a value back.

#include "app/daemon/credentials/keyring.h"
#include "app/daemon/environment.h"
#include "app/daemon/methods/methods.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::server {
namespace {

constexpr std::size_t longestSecret = 16 << 10;

std::string secretName(const Json& params) {
    const std::string& name = params["name"].str();
    if (name.empty() || name.size() > 200 || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ||
        !std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; })) {
        // The text is not repeated: it may be the secret itself.
        throw badInput("a secret's name is that of an environment variable",
                       "Give the name alone, such as GITHUB_TOKEN, with no $ and no value.");
    }
    return name;
}

void forwardToKeyring(const Invocation& in, std::string_view type, Json members) {
    in.requirePerson();
    askKeyring(environmentFromJson(in.params["env"]), type, std::move(members),
               [call = in.call](const Failure& failure, rpc::Message& reply) {
                   call.finish(failure, reply.head.has("secrets")
                                            ? Json::object({{"secrets", reply.head["secrets"]}})
                                            : Json::object());
               });
}

void setSecret(const Invocation& in) {
    const std::string name = secretName(in.params);
    const std::string value(trimmed(in.params["value"].str()));
    if (value.empty() || value.size() > longestSecret || revealed(value) != value) {
        throw badInput("the value is " + std::string(value.empty() ? "empty"
                                                     : value.size() > longestSecret
                                                         ? "past the limit of 16 KiB"
                                                         : "not one line of plain text"),
                       "Give the key alone: it travels in an HTTP header.");
    }
    forwardToKeyring(in, "set", Json::object({{"name", name}, {"value", value}}));
}

} // namespace

MethodTable secretMethods() {
    return {{"secret.list", [](const Invocation& in) { forwardToKeyring(in, "list", Json::object()); }},
            {"secret.set", setSecret},
            {"secret.remove", [](const Invocation& in) {
                 forwardToKeyring(in, "remove", Json::object({{"name", secretName(in.params)}}));
             }}};
}

} // namespace nodgate::server
