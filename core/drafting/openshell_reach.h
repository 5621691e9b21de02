#pragma once

#include "core/drafting/openshell_file.h"

namespace nodgate::drafting::openshell {

/// Whom an endpoint's allow rules may let go where.
struct Reach {
    /// Its host, ports and programs; nothing where the endpoint is left denied.
    std::optional<policy::NetworkRule> rule;
    Texts notes;
};

Reach reachOf(const Target& target, const File& file);
/// Whether one program may reach one host and port through both endpoints.
bool mayMeet(const Target& left, const Target& right);

} // namespace nodgate::drafting::openshell
