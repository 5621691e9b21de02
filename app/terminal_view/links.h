#pragma once

#include "app/terminal_view/logical_line.h"

#include <QUrl>

namespace nodgate {

/// A link that the agent made with OSC 8, or a URL in its text.
struct TerminalLink {
    /// All ASCII, with no user name before the host, so that it reads as where it leads.
    QString target;
    CellRange range;

    /// Has no target where there is no link.
    static TerminalLink at(const terminal::Screen& screen, CellEdge cell);

    /// Only web addresses do: a file or another scheme would start a program outside the sandbox.
    bool opens() const;
    bool operator==(const TerminalLink&) const = default;
};

} // namespace nodgate
