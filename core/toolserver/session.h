#pragma once

#include "core/base/error.h"
#include "core/toolserver/tool.h"

#include <optional>

namespace nodgate::toolserver {

/// What a server has to offer.
struct Catalog {
    std::string instructions;
    std::vector<Tool> tools;
};

/// What one line asks of the server.
struct Step {
    enum class Kind { Nothing, Reply, Call, Cancel };

    Kind kind = Kind::Nothing;
    std::string reply; ///< A whole line.
    Json id;           ///< Of the call to make or to cancel.
    const Tool* tool = nullptr;
    Json arguments; ///< As Tool::read() gives them.
};

/// Never throws. It keeps no state, so a client need not greet a server that has been restarted.
Step interpret(const Catalog& catalog, std::string_view line);

/// The line that answers a call with an object.
std::string resultLine(const Json& id, const Json& result, bool failed = false);
/// The same with `{error, remedy, status}`.
std::string failureLine(const Json& id, const Error& error);
/// The line that says that a request of any kind was lost.
std::string faultLine(const Json& id, const std::string& message);

/// Whether a request may have it, and so gets a reply that has it too.
bool isId(const Json& id);

/// Cuts a stream into lines. One past maxLineBytes loses its middle, and stays long enough for interpret() to
/// refuse.
class Lines {
public:
    void feed(std::string_view bytes);
    std::optional<std::string> next();
    std::size_t heldBytes() const { return m_buffer.size(); }

private:
    std::string m_buffer;
    std::size_t m_start = 0;
    std::size_t m_lastLength = 0; ///< Of the line that has no end yet.
};

} // namespace nodgate::toolserver
