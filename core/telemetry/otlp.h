#pragma once

#include "core/telemetry/entry.h"

/// Entries in the JSON encoding of OTLP. docs/telemetry.md lists the spans and attributes.
namespace nodgate::telemetry {

/// The span that the entry ends; null where it ends none.
Json spanOf(const Entry& entry);
/// The log record of a decision; null for any other entry.
Json logRecordOf(const Entry& entry);

/// The bodies for /v1/traces and /v1/logs.
Json tracesRequest(const std::string& service, Json::Array spans);
Json logsRequest(const std::string& service, Json::Array records);

} // namespace nodgate::telemetry
