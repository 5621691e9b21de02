#pragma once

#include "core/inspect/inspect.h"
#include "core/scan/compression.h"

/// Fake secrets and the disguises for them. Secrets are made at run time, so that no file holds one.
namespace nodgate::test {

/// `form` with each <C N> replaced by N seeded random characters of class C: A letters and digits,
/// W with _ and - too, B with + and / instead, U base32, l lower case and digits, h hex, d digits.
std::string fake(std::string_view form);
std::string randomBytes(std::size_t count);
/// The id of each pattern, with a form for fake().
const std::vector<std::pair<std::string, std::string>>& secretForms();
/// `prefix` filled up to `length` digits that pass the Luhn test.
std::string fakeCard(const std::string& prefix, std::size_t length);
std::string fakePrivateKey();

std::string base64Url(std::string_view bytes);
std::string base32(std::string_view bytes);
/// Each byte through a printf format, such as "%%%02X".
std::string eachByte(std::string_view bytes, const char* format);
/// Each byte moved up by `offset`, as UTF-8.
std::string shifted(std::string_view bytes, char32_t offset);
std::string broken(std::string_view text, std::size_t every, std::string_view gap);
std::string compressed(scan::Codec codec, std::string_view bytes);
std::string bareDeflate(std::string_view bytes);
std::string zipEntry(std::string_view bytes);
/// So many bytes of ordinary code.
std::string filler(std::size_t size);

HttpRequest get(const std::string& url, std::vector<Header> headers = {});
HttpRequest post(std::string body, std::vector<Header> headers = {});
/// A form of parts, each given as its further header lines and its content.
std::string multipart(const std::vector<std::pair<std::string, std::string>>& parts);
/// The ids of `findings`, with spaces between.
std::string idsOf(const std::vector<Finding>& findings);

} // namespace nodgate::test
