#include "runtimes/provider/examine.h"

#include "core/base/error.h"
#include "core/base/paths.h"
#include "core/base/text.h"

#include <algorithm>
#include <csignal>
#include <future>

namespace nodgate::provider {
namespace {

std::vector<Check> askForChecks(const std::vector<std::string>& command,
                                const runtime::Environment& environment, int limitSeconds) {
    const std::string asked = "`" + join(command, " ") + "`";
    const char* const mend = "Update the provider, or mend it as docs/providers.md describes.";
    const runtime::ErrorCapture out;
    const runtime::ErrorCapture err;
    runtime::Child child(command, environment, {-1, out.fd(), err.fd()});
    if (!child.endsWithin(std::chrono::seconds(limitSeconds))) {
        ::kill(-child.pid(), SIGKILL);
        throw refused(asked + " gave no answer within " + std::to_string(limitSeconds) + " s", mend);
    }
    if (const int status = child.wait(); status != 0) {
        const std::string errors = err.text(4000);
        const std::size_t last = errors.rfind('\n');
        throw refused(errors.empty() ? asked + " exited with " + std::to_string(status)
                                     : replaced(errors.substr(0, last), "\n", " "),
                      last == std::string::npos ? mend : errors.substr(last + 1));
    }
    try {
        return checksFromJson(Json::parse(out.text(largestMessage)));
    } catch (const Error& error) {
        throw refused(asked + " cannot be read: " + error.what(), mend);
    }
}

/// `scheme` is empty for the built-in provider, whose lines begin with their own.
std::vector<Check> examineOne(const std::string& scheme, const std::vector<std::string>& command,
                              const runtime::Environment& environment, int limitSeconds) {
    const std::string prefix = scheme.empty() ? "provider." : "provider." + scheme + ".";
    std::vector<Check> checks;
    try {
        checks = askForChecks(command, environment, limitSeconds);
    } catch (const Error& error) {
        checks = {{"program", scheme.empty() ? "Remote providers" : "Remote: " + scheme + "://", false,
                   revealed(error.what()), revealed(error.remedy())}};
    }
    for (Check& check : checks) {
        check.name.insert(0, prefix);
    }
    return checks;
}

} // namespace

std::vector<Check> examineProviders(const runtime::Environment& userEnvironment, int limitSeconds) {
    std::map<std::string, fs::path> programs = addedPrograms(userEnvironment);
    programs.emplace("", siblingProgram("nodgate-provider"));
    std::vector<std::future<std::vector<Check>>> answers;
    answers.reserve(programs.size());
    for (const auto& [scheme, program] : programs) {
        answers.push_back(std::async(std::launch::async, examineOne, scheme,
                                     std::vector<std::string>{program, "check"}, userEnvironment,
                                     limitSeconds));
    }
    std::vector<Check> checks;
    for (auto& answer : answers) {
        std::ranges::move(answer.get(), std::back_inserter(checks));
    }
    return checks;
}

std::vector<Check> examineTarget(const Target& target, const runtime::Environment& userEnvironment,
                                 int limitSeconds) {
    fs::path program;
    try {
        program = programFor(target, userEnvironment);
    } catch (const Error& error) {
        return {
            {"provider." + target.scheme + ".program", target.text(), false, error.what(), error.remedy()}};
    }
    return examineOne(isBuiltIn(target.scheme) ? "" : target.scheme, {program, "check", target.text()},
                      userEnvironment, limitSeconds);
}

} // namespace nodgate::provider
