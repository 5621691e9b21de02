#pragma once

#include "core/model/action.h"

#include <functional>

/// The values of a message, which may be pieces of one secret.
namespace nodgate::inspect {

struct Field {
    std::string name;
    std::string value; ///< Of a long one, only the two ends, with a barrier between.
};

/// Later fields of a message are searched as part of its text, but not joined to others.
constexpr std::size_t maxFields = 4096;

void addField(std::vector<Field>& fields, std::string_view name, std::string_view value);
/// Labels of the host, segments of the path, the query, cookies and headers.
void addHeadFields(std::vector<Field>& fields, const HttpRequest& request);
/// The strings of JSON, the values of a form, or else the text as one value.
void addTextFields(std::vector<Field>& fields, std::string_view text);

/// The values, or words of them, that look like pieces of a token.
std::vector<std::string_view> likelyPieces(const std::vector<Field>& fields);
/// The fields' values side by side in each order that is worth a search, for searchJoined().
std::string joinings(const std::vector<Field>& fields);

/// Visits NAME=VALUE pairs as they are written. A pair with no "=" is all value.
void forEachPair(std::string_view text, char separator,
                 const std::function<void(std::string_view name, std::string_view value)>& visit);
/// Visits what stands between the quotes of each string in JSON, until `visit` returns false. The
/// text need not be valid.
void forEachJsonString(std::string_view text, const std::function<bool(std::string_view)>& visit);
bool looksLikeJson(std::string_view text);
/// The labels of a host name before its last two.
std::string_view subdomainOf(std::string_view host);

} // namespace nodgate::inspect
