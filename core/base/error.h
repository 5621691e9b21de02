#pragma once

#include <stdexcept>
#include <string>

namespace nodgate {

/// A failure that a user will read: what went wrong, and what to do about it.
class Error : public std::runtime_error {
public:
    /// Each value is the exit status that the command line gives for it.
    enum class Kind { Refused = 1, BadInput = 2, CannotStart = 125 };

    Error(Kind kind, const std::string& cause, std::string remedy = {})
        : std::runtime_error(cause), m_kind(kind), m_remedy(std::move(remedy)) {}

    Kind kind() const { return m_kind; }
    const std::string& remedy() const { return m_remedy; }

private:
    Kind m_kind;
    std::string m_remedy;
};

Error refused(const std::string& cause, std::string remedy = {});
Error badInput(const std::string& cause, std::string remedy = {});
Error cannotStart(const std::string& cause, std::string remedy = {});

/// A refusal that reads "<action>: <text of errno>", with a remedy for the common causes.
Error systemError(const std::string& action);

/// The exception itself where it is an Error, else a refusal with its text.
Error asError(const std::exception& exception);

/// Cause and remedy on one line.
std::string describe(const std::exception& exception);

} // namespace nodgate
