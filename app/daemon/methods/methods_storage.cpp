// What takes the room, and making some.

#include "app/daemon/methods/methods.h"

namespace nodgate::server {
namespace {

void changeStorage(const Invocation& in) {
    in.requirePerson();
    storage::Settings::change(in.supervisor.services().paths, in.params);
    in.call.reply(in.supervisor.housekeeper().reload().toJson());
}

void pruneStorage(const Invocation& in) {
    in.requirePerson();
    const auto given = [&in](const char* kind) -> storage::Limit {
        constexpr std::int64_t longest = 1'000'000'000'000'000;
        const Json& age = in.params["ages"][kind];
        if (!age.isNull() && (age.integer(-1) < 0 || age.integer() > longest)) {
            throw badInput(std::string("ages.") + kind + " is not a number of milliseconds");
        }
        return age.isNull() ? storage::Limit() : age.integer();
    };
    Housekeeper& housekeeper = in.supervisor.housekeeper();
    const storage::Ages ages = in.params.has("ages")
                                   ? storage::Ages{given("runs"), given("workflows"), given("caches")}
                                   : housekeeper.reload().keep;
    housekeeper.prune(ages, in.params["dry_run"].boolean(), in.call.finisher());
}

} // namespace

MethodTable storageMethods() {
    return {{"storage.status",
             [](const Invocation& in) { in.supervisor.housekeeper().report(in.call.finisher()); }},
            {"storage.set", changeStorage},
            {"storage.prune", pruneStorage}};
}

} // namespace nodgate::server
