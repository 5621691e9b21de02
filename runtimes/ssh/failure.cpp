#include "runtimes/ssh/failure.h"

#include "core/base/text.h"

namespace nodgate::ssh {

std::string lastLines(std::string_view text, std::size_t count) {
    std::vector<std::string> lines;
    for (const std::string& line : split(text, '\n')) {
        if (!trimmed(line).empty()) {
            lines.push_back(elided(trimmed(line), 200));
        }
    }
    lines.erase(lines.begin(), lines.end() - static_cast<std::ptrdiff_t>(std::min(count, lines.size())));
    return join(lines, " / ");
}

Error explainFailure(const Destination& destination, const Ending& ending, bool jumps) {
    const std::string& host = destination.host;
    const std::string byHand = "`ssh " + join(destination.words(), " ") + "`";
    const std::string either = jumps ? host + " or its jump host" : host;
    const std::string said = lastLines(ending.noise, 3);
    const auto says = [&ending](const char* part) { return ending.noise.find(part) != std::string::npos; };
    if (ending.timedOut) {
        return cannotStart(host + " started no command within " + std::to_string(startLimitSeconds) +
                               " seconds",
                           "Check that " + byHand + " logs in, and that no start-up file there waits.");
    }
    if (ending.status != sshFailed) {
        return cannotStart("the login on " + host + " ended with status " + std::to_string(ending.status) +
                               " and did not run `sh`" + (said.empty() ? "" : ": " + said),
                           "Use an account with a login shell and no forced command.");
    }
    if (says("REMOTE HOST IDENTIFICATION HAS CHANGED") || says("REVOKED HOST KEY")) {
        return cannotStart("the host key of " + either + " has changed or is revoked, so nothing was sent",
                           "Someone may be in between. Ask the machine's owner for its fingerprint; " +
                               byHand + " shows the new one, and how to remove the old.");
    }
    if (says("Host key verification failed")) {
        return cannotStart("the host key of " + either + " is not known, so nothing was sent",
                           "Run " + byHand + " once, compare the fingerprint, and accept it.");
    }
    if (says("Permission denied (") || says("Too many authentication failures")) {
        return cannotStart(
            either + " refused the login: " + said,
            "nodgate cannot ask for a password or passphrase. Install a key with "
            "`ssh-copy-id` and load it with `ssh-add`, or log in first with ControlMaster on.");
    }
    return cannotStart("cannot reach " + host + (said.empty() ? "" : ": " + said),
                       "Check the name, the port and the network with " + byHand + ".");
}

} // namespace nodgate::ssh
