#include "app/provider/adapters.h"
#include "core/base/error.h"
#include "core/base/paths.h"
#include "core/base/text.h"

#include <unistd.h>

#include <cstdio>
#include <span>

namespace nodgate::provider {
namespace {

using Words = std::span<const std::string>;

Error usage(const std::string& cause) {
    return badInput(cause, "Usage: nodgate-provider create|snapshot|destroy TARGET RUN, "
                           "exec TARGET RUN [--pty] -- COMMAND..., copy TARGET RUN in PATH MODE, "
                           "copy TARGET RUN out PATH, renew TARGET RUN SECONDS, or check [TARGET].");
}

void answer(const Json& message) {
    writeAll(STDOUT_FILENO, message.dump() + "\n");
}

std::unique_ptr<Provider> adapterFor(const Target& target) {
    const auto found = adapters().find(target.scheme);
    if (found == adapters().end()) {
        throw badInput("this program does not serve " + target.scheme + "://");
    }
    return found->second();
}

Order readOrder() {
    std::string text(largestMessage + 1, '\0');
    text.resize(std::fread(text.data(), 1, text.size(), stdin));
    if (text.size() > largestMessage) {
        throw badInput("the order is larger than 1 MiB");
    }
    try {
        return Order::fromJson(Json::parse(cleanText(text)));
    } catch (const Error& error) {
        throw badInput(error.what(), R"(Give `create` an order on standard input, such as {"version": 1}.)");
    }
}

std::string runName(const std::string& word) {
    if (word.empty() || word.size() > 40 || word.front() == '-' || word.back() == '-' ||
        word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos) {
        throw usage("RUN must be 1 to 40 of a-z, 0-9 and inner \"-\"");
    }
    return word;
}

int execute(Provider& adapter, const Lease& lease, Words rest) {
    const bool pty = !rest.empty() && rest.front() == "--pty";
    rest = rest.subspan(pty ? 1 : 0);
    if (rest.size() < 2 || rest.front() != "--") {
        throw usage("`exec` needs -- and a command");
    }
    return adapter.exec(lease, {rest.begin() + 1, rest.end()}, pty);
}

int copy(Provider& adapter, const Lease& lease, Words rest) {
    if (rest.size() < 2 || !rest[1].starts_with('/')) {
        throw usage("`copy` needs a direction and an absolute path");
    }
    if (rest[0] == "out" && rest.size() == 2) {
        return adapter.copyOut(lease, rest[1]);
    }
    const bool octal = rest.size() == 3 && !rest[2].empty() && rest[2].size() <= 4 &&
                       rest[2].find_first_not_of("01234567") == std::string::npos;
    if (rest[0] != "in" || !octal || std::stoul(rest[2], nullptr, 8) > 0777) {
        throw usage("`copy` takes `out PATH`, or `in PATH MODE` with an octal mode up to 777");
    }
    return adapter.copyIn(lease, rest[1], static_cast<unsigned>(std::stoul(rest[2], nullptr, 8)));
}

std::vector<Check> check(Words rest) {
    if (!rest.empty()) {
        const Target target = Target::parse(rest.front());
        return adapterFor(target)->check(target);
    }
    std::vector<Check> checks;
    for (const std::string_view scheme : builtInSchemes) {
        if (const auto found = adapters().find(std::string(scheme)); found != adapters().end()) {
            const std::vector<Check> more = found->second()->check(std::nullopt);
            checks.insert(checks.end(), more.begin(), more.end());
        }
    }
    return checks;
}

int serve(Words words) {
    const std::string verb = words.empty() ? "" : words.front();
    if (verb == "check" && words.size() <= 2) {
        answer(checksToJson(check(words.subspan(1))));
        return 0;
    }
    if (words.size() < 3) {
        throw usage("a verb, a target and a run are needed");
    }
    const Lease lease{Target::parse(words[1]), runName(words[2]), environmentValue(handleVariable)};
    const std::unique_ptr<Provider> adapter = adapterFor(lease.target);
    const Words rest = words.subspan(3);
    if (verb == "exec") {
        return execute(*adapter, lease, rest);
    }
    if (verb == "copy") {
        return copy(*adapter, lease, rest);
    }
    if (verb == "create" && rest.empty()) {
        answer(adapter->create(lease, readOrder()).toJson());
    } else if (verb == "snapshot" && rest.empty()) {
        answer(Json::object({{"snapshot", adapter->snapshot(lease)}}));
    } else if (verb == "destroy" && rest.empty()) {
        adapter->destroy(lease);
    } else if (verb == "renew" && rest.size() == 1) {
        const std::int64_t seconds = parseInteger(rest.front()).value_or(0);
        if (seconds < 1 || seconds >= (1LL << 31)) {
            throw usage("`renew` needs a positive number of seconds");
        }
        adapter->renew(lease, seconds);
    } else {
        throw usage("\"" + elided(verb, 40) + "\" with these words is no verb");
    }
    return 0;
}

} // namespace

} // namespace nodgate::provider

int main(int count, char** words) {
    using namespace nodgate;
    try {
        return provider::serve(std::vector<std::string>(words + 1, words + count));
    } catch (const std::exception& exception) {
        // The cause, then the remedy on a line of its own. Either may repeat a far machine's words.
        const Error error = asError(exception);
        const std::string remedy = error.remedy().empty() ? "" : revealed(error.remedy()) + "\n";
        std::fputs((revealed(error.what()) + "\n" + remedy).c_str(), stderr);
        return provider::failureStatus;
    }
}
