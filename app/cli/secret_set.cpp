#include "app/cli/session.h"
#include "core/base/text.h"

#include <termios.h>
#include <unistd.h>

#include <cstdio>

namespace nodgate::cli {
namespace {

/// More than the daemon takes, so that it is the one to refuse.
constexpr std::size_t mostSecretInput = 64 << 10;

std::string pipedSecret() {
    std::string bytes(mostSecretInput, '\0');
    bytes.resize(std::fread(bytes.data(), 1, bytes.size(), stdin));
    return cleanText(bytes);
}

/// Ctrl-C ends the line instead of the program, so that the terminal always gets its echo back.
std::string typedSecret(const termios& usual) {
    termios quiet = usual;
    quiet.c_lflag &= ~static_cast<tcflag_t>(ECHO | ISIG);
    quiet.c_cc[VEOL] = usual.c_cc[VINTR];
    ::tcsetattr(STDIN_FILENO, TCSAFLUSH, &quiet);
    std::fputs("Value (not shown): ", stderr);
    std::string line(mostSecretInput, '\0');
    line.resize(std::max<ssize_t>(::read(STDIN_FILENO, line.data(), line.size()), 0));
    ::tcsetattr(STDIN_FILENO, TCSAFLUSH, &usual);
    std::fputs("\n", stderr);
    if (line.ends_with(static_cast<char>(usual.c_cc[VINTR]))) {
        throw refused("nothing was stored");
    }
    return line;
}

int storeSecret(const Arguments& arguments) {
    termios usual{};
    const std::string value = ::tcgetattr(STDIN_FILENO, &usual) == 0 ? typedSecret(usual) : pipedSecret();
    connect().call(
        "secret.set",
        Json::object({{"name", arguments.operands[0]}, {"value", value}, {"env", rpc::environmentToJson()}}));
    return 0;
}

const bool secretSetVerb = add({"secret set",
                                "NAME",
                                "Store a secret in the keyring, from a prompt or standard input",
                                {},
                                storeSecret});

} // namespace
} // namespace nodgate::cli
