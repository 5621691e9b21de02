#pragma once

#include "core/base/files.h"

#include <QProcess>

#include <map>
#include <vector>

namespace nodgate::test {

struct Command {
    std::vector<std::string> arguments; ///< The program first.
    std::string input;
    std::map<std::string, std::string> environment; ///< Added to the test's own, less what is withheld.
    fs::path directory;
    int timeoutMs = 60'000;
};

struct Outcome {
    int status; ///< -1 where the program crashed, timed out or did not start.
    std::string out;
    std::string err;
};

/// Whether no test may inherit this variable: tests reach only their own servers, and never carry a
/// developer's real key, login or keyring.
bool isWithheldFromTests(const QString& name);

/// Starts the command and writes its input, which stays open.
void start(QProcess& process, const Command& command);
Outcome finish(QProcess& process, int timeoutMs = 60'000);
/// Runs the command to its end.
Outcome execute(const Command& command);
/// Its standard output; throws unless it exits with 0.
std::string outputOf(const Command& command);
/// Runs git in `repository` with an identity and no user settings; throws where it fails.
std::string git(const fs::path& repository, const std::vector<std::string>& arguments);

} // namespace nodgate::test
