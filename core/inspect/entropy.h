#pragma once

#include "core/model/finding.h"
#include "core/model/url.h"

namespace nodgate::inspect {

/// Finds data of no known format in a URL: stretches that are random or encoded, and that are not
/// the hashes, ids and signatures that URLs hold every day.
void findRandomData(const Url& url, std::vector<Finding>& findings);

/// Whether `host` is `domain` or lies under it.
bool isUnder(std::string_view host, std::string_view domain);

} // namespace nodgate::inspect
