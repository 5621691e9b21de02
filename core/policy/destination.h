#pragma once

#include "core/model/url.h"

namespace nodgate::policy {

enum class Destination {
    Ordinary,
    /// A name that is made to lead to a private address. A rule for exactly this host makes it ordinary.
    Inward,
    Private, ///< A private address or a name for loopback. A rule for exactly this host lists it.
    Metadata ///< A cloud's name for its credential service. Only `resolve` lists it.
};

/// By its spelling alone: `host` is canonical, and is not looked up.
Destination classify(std::string_view host);

/// Where a lenient client goes for a Location header; nothing for a relative one or an app's own
/// scheme. Throws a bad-input Error where it leads to a local file, or its host cannot be read.
std::optional<Url> redirectTarget(const Url& from, std::string_view location);

} // namespace nodgate::policy
