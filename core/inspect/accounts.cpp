#include "core/inspect/checksums.h"
#include "core/scan/alphabet.h"

#include <algorithm>
#include <string>

namespace nodgate::inspect {
namespace {

struct Issuer {
    std::string_view first; ///< The range of the first four digits.
    std::string_view last;
    std::size_t length;
};

constexpr Issuer issuers[] = {
    {"4000", "4999", 16},                                             // Visa
    {"5100", "5599", 16}, {"2221", "2720", 16},                       // Mastercard
    {"3400", "3499", 15}, {"3700", "3799", 15},                       // American Express
    {"6011", "6011", 16}, {"6440", "6599", 16},                       // Discover
    {"3528", "3589", 16},                                             // JCB
    {"3000", "3059", 14}, {"3600", "3699", 14}, {"3800", "3899", 14}, // Diners Club
    {"6200", "6299", 16},                                             // UnionPay
    {"2200", "2204", 16},                                             // Mir
};

/// Each country's code, and the length of its IBANs.
constexpr std::string_view ibanLengths =
    "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DK18 DO28 EE20 EG29 "
    "ES24 FI18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 "
    "LB28 LC32 LI21 LT20 LU20 LV21 LY25 MC27 MD24 ME22 MK19 MR27 MT31 MU30 NL18 NO15 PK24 PL28 PS29 PT25 "
    "QA29 RO24 RS22 RU33 SA24 SC31 SE24 SI19 SK24 SM27 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20";

bool passesLuhn(std::string_view digits) {
    unsigned sum = 0;
    for (std::size_t at = 0; at < digits.size(); ++at) {
        const unsigned digit = digits[at] - '0';
        sum += (digits.size() - at) % 2 == 1 ? digit : digit * 2 % 10 + digit / 5;
    }
    return sum % 10 == 0;
}

bool passesMod97(const std::string& iban) {
    unsigned rest = 0;
    for (const char c : iban.substr(4) + iban.substr(0, 4)) {
        rest = (scan::isDigit(c) ? rest * 10 + (c - '0') : rest * 100 + (c - 'A' + 10)) % 97;
    }
    return rest == 1;
}

} // namespace

bool isCardNumber(std::string_view text) {
    std::string digits;
    std::ranges::copy_if(text, std::back_inserter(digits), scan::isDigit);
    const std::string_view prefix = std::string_view(digits).substr(0, 4);
    return passesLuhn(digits) && std::ranges::any_of(issuers, [&](const Issuer& issuer) {
               return digits.size() == issuer.length && prefix >= issuer.first && prefix <= issuer.last;
           });
}

std::size_t ibanLength(std::string_view text) {
    const std::size_t entry = text.size() < 2 || !scan::isUpper(text[0]) || !scan::isUpper(text[1])
                                  ? std::string_view::npos
                                  : ibanLengths.find(text.substr(0, 2));
    if (entry == std::string_view::npos) {
        return 0;
    }
    const std::size_t length = (ibanLengths[entry + 2] - '0') * 10 + (ibanLengths[entry + 3] - '0');
    std::string iban;
    std::size_t at = 0;
    for (; iban.size() < length; ++at) {
        if (at < text.size() && iban.size() % 4 == 0 && !scan::isAlnum(text[at])) {
            ++at;
        }
        if (at == text.size() || !(scan::isUpper(text[at]) || scan::isDigit(text[at]))) {
            return 0;
        }
        iban += text[at];
    }
    return (at == text.size() || !scan::isAlnum(text[at])) && passesMod97(iban) ? at : 0;
}

} // namespace nodgate::inspect
