#pragma once

#include "core/base/error.h"
#include "runtimes/kube/place.h"

namespace nodgate::kube {

/// Cause and remedy for what a failed kubectl wrote on standard error.
Error explain(const Place& place, std::string_view errors);

Error podGone();

/// Whether it begins as kubectl's log lines do: "E0102 03:04:05".
bool isLogLine(std::string_view line);

/// Whether `errors` is the server's word that the object, or its namespace, is not there.
bool isNotFound(std::string_view errors);

} // namespace nodgate::kube
