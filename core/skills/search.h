#pragma once

#include "core/base/json.h"

namespace nodgate::skills {

/// Those whose `name` or `description` has a word of the query, best first. With no words, all of them.
Json::Array search(const Json::Array& skills, std::string_view query);

} // namespace nodgate::skills
