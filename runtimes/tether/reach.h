#pragma once

#include <string>

/// The probe of a machine's network. It runs at home too, to show that it can get an answer.
namespace nodgate::tether {

/// Whether a server at the numeric `address` answers `request` with any byte within three seconds.
/// A connection alone shows nothing: E2B's firewall accepts each one before it decides.
bool answers(const std::string& address, int port, const std::string& request);

/// Whether this machine has an interface that is up, other than loopback.
bool hasInterface();

} // namespace nodgate::tether
