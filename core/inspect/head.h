#pragma once

#include "core/inspect/inspect.h"

namespace nodgate::inspect {

/// Whether a header is where a client puts its login.
bool isLoginHeader(std::string_view name);

/// Searches the method, the URL and the headers.
void scanHead(const HttpRequest& request, const Known* known, std::vector<Finding>& findings,
              Cleared* cleared = nullptr);

} // namespace nodgate::inspect
