#pragma once

#include "core/model/url.h"
#include "core/telemetry/entry.h"

namespace nodgate::telemetry {

/// The attributes of the entry's span or log record, as an object. Some are null or empty.
Json attributesOf(const Entry& entry);
/// Such an object as OTLP's list of keys and values, without what is null or empty.
Json keyValues(const Json& attributes);

/// Nothing where a receipt's `url` is not one of the web, as a database's is not.
std::optional<Url> webUrlOf(const Json& receipt);

} // namespace nodgate::telemetry
