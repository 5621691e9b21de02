#pragma once

#include "core/model/action.h"

/// Readers for the members of a line of `nodgate check`. Each throws a bad-input Error.
namespace nodgate::policy {

const std::string& textMember(const Json& object, const std::string& key);
/// The member `key` as text, or `key`_base64 decoded; empty where there is neither.
std::string bytesMember(const Json& object, const std::string& key);
const Json::Array& listMember(const Json& object, const std::string& key);

/// Joins frames into messages as a server would, and refuses what RFC 6455 forbids.
std::vector<std::string> readFrames(const Json::Array& frames);

} // namespace nodgate::policy
