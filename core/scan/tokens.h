#pragma once

#include "core/scan/classified.h"

#include <functional>
#include <string_view>

namespace nodgate::scan {

enum class TokenKind { Base64, Base32, Hex, Codes };

using TokenVisitor = std::function<void(TokenKind kind, std::string_view bytes, std::string_view token)>;

/// Visits what each likely encoded token of a text decodes to. Where a token's start is in doubt,
/// as when a word is stuck to it, that is once for each alignment.
void decodeTokens(const ClassifiedText& classified, std::size_t shortest, const TokenVisitor& visit);

} // namespace nodgate::scan
