#pragma once

#include <string>

namespace nodgate::browser {

/// The canonical host of an http, https or blob address; empty where it has none.
std::string hostOf(std::string_view url);
/// What the browser would not send: the fragment, and a user's name and password.
std::string asSent(std::string_view url);

} // namespace nodgate::browser
