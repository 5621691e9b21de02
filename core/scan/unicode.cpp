#include "core/base/text.h"
#include "core/scan/escapes.h"

#include <utf8proc.h>

#include <array>
#include <span>
#include <unordered_map>

namespace nodgate::scan {
namespace {

/// Characters that pass for ASCII and that compatibility decomposition leaves alone.
char lookAlike(char32_t value) {
    static const auto table = [] {
        constexpr std::pair<std::u32string_view, std::string_view> rows[] = {
            {U"АВЕЅІЈКМНОРСТХУԚԜҺӀҮԌ", "ABESIJKMHOPCTXYQWHIYG"}, // Cyrillic
            {U"аеѕіјорсухԁһԛԝӏкмтнвпгүѵь", "aesijopcyxdhqwlkmthbnryvb"},
            {U"ΑΒΕΖΗΙΚΜΝΟΡΤΥΧϹϜͿϺ", "ABEZHIKMNOPTYXCFJM"}, // Greek
            {U"αεικνορτυχγηωϳς", "aeikvoptuxynwjc"},
            {U"օսոհզցՏՕԼՍ", "ounhqgSOLU"},                               // Armenian
            {U"ᎪᏴᏟᎠᎬᏀᎻᎫᏦᏞᎷᏢᏚᎢᏙᎳᏃᏒ", "ABCDEGHJKLMPSTVWZR"},               // Cherokee
            {U"ꓮꓐꓚꓓꓰꓝꓖꓧꓲꓙꓗꓡꓟꓠꓳꓑꓣꓢꓔꓴꓦꓪꓫꓬꓜ", "ABCDEFGHIJKLMNOPRSTUVWXYZ"}, // Lisu
            {U"ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡʏᴢ", "abcdefghijklmnopqrstuvwyz"}, // small capitals
            {U"ıȷɑɡɩøØłŁđĐħ", "ijagioOlLdDh"},
            {U"‐‒–—―−⁃˗‘’‚′“”„⁄∕∶꞉。", "--------''''\"\"\"//::."},
        };
        std::unordered_map<char32_t, char> made;
        for (const auto& [from, to] : rows) {
            for (std::size_t at = 0; at < from.size(); ++at) {
                made[from[at]] = to.at(at);
            }
        }
        // Letters in black circles, in black squares, and as halves of flags.
        for (const char32_t first : {0x1F150, 0x1F170, 0x1F1E6}) {
            for (char letter = 'A'; letter <= 'Z'; ++letter) {
                made[first + letter - 'A'] = letter;
            }
        }
        return made;
    }();
    const auto found = table.find(value);
    return found == table.end() ? '\0' : found->second;
}

/// The byte that a tag character or a variation selector carries unseen; else 0.
char smuggledByte(char32_t value) {
    if (value >= 0xE0020 && value < 0xE007F) {
        return static_cast<char>(value - 0xE0000);
    }
    return value >= 0xE0110 && value < 0xE016F ? static_cast<char>(value - 0xE0100 + 16) : '\0';
}

/// A row of such characters is a hidden message. One or two only break up what is around them.
std::size_t readSmuggled(std::string_view text, std::string& out) {
    std::string message;
    std::size_t at = 0;
    while (at < text.size()) {
        const CodePoint next = decodeUtf8(text.substr(at));
        if (!next.valid || smuggledByte(next.value) == 0) {
            break;
        }
        message += smuggledByte(next.value);
        at += next.length;
    }
    if (message.size() > 2) {
        out += message;
    }
    return at;
}

bool isUnseen(char32_t value) {
    const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(value));
    constexpr char32_t blankBraille = 0x2800;
    return category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_CC || value == blankBraille;
}

} // namespace

std::size_t readDisguisedCharacter(std::string_view text, std::string& out) {
    const CodePoint character = decodeUtf8(text);
    if (!character.valid || character.length == 1) {
        return 0;
    }
    if (smuggledByte(character.value) != 0) {
        return readSmuggled(text, out);
    }
    if (character.value == 0x85 || character.value == 0x2028 || character.value == 0x2029) {
        out += '\n';
        return character.length;
    }
    if (isUnseen(character.value)) {
        return character.length;
    }
    std::array<utf8proc_int32_t, 20> parts{};
    constexpr auto options = UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_STRIPMARK | UTF8PROC_IGNORE;
    const utf8proc_ssize_t count =
        utf8proc_decompose_char(static_cast<utf8proc_int32_t>(character.value), parts.data(), parts.size(),
                                static_cast<utf8proc_option_t>(options), nullptr);
    if (count < 0 || count > std::ssize(parts)) {
        return 0;
    }
    std::string folded;
    for (const utf8proc_int32_t part : std::span(parts).first(count)) {
        folded += part < 0x80 ? static_cast<char>(part) : lookAlike(part);
        if (folded.back() == 0) {
            return 0;
        }
    }
    out += folded;
    return character.length;
}

} // namespace nodgate::scan
