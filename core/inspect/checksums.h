#pragma once

#include "core/scan/classified.h"

#include <functional>
#include <string_view>

/// Sensitive values that carry their own proof.
namespace nodgate::inspect {

/// Whether the digits of `text` have an issuer's prefix and length, and pass the Luhn test.
bool isCardNumber(std::string_view text);
/// The length of the IBAN that `text` begins with, plain or in groups of four; else 0.
std::size_t ibanLength(std::string_view text);
/// Visits each English BIP-39 phrase whose checksum is right, whatever separates its words.
void findSeedPhrases(const scan::ClassifiedText& classified,
                     const std::function<void(std::string_view)>& visit);

} // namespace nodgate::inspect
