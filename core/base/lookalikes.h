#pragma once

#include <array>

namespace nodgate {

/// Characters that word processors, chat programs and web pages put in place of an ASCII sign.
struct Lookalike {
    char32_t first;
    char32_t last;
    const char* name;
    char meant;
};

/// Null for any other character.
inline const Lookalike* lookalikeOf(char32_t character) {
    static constexpr auto all = std::to_array<Lookalike>({{0xA0, 0xA0, "a no-break space", ' '},
                                                          {0x2000, 0x200A, "a typographic space", ' '},
                                                          {0x2010, 0x2015, "a typographic dash", '-'},
                                                          {0x2018, 0x201F, "a curly quote", '"'},
                                                          {0x2022, 0x2022, "a bullet", '-'},
                                                          {0x202F, 0x202F, "a no-break space", ' '},
                                                          {0x2212, 0x2212, "a minus sign", '-'},
                                                          {0x3000, 0x3000, "a full-width space", ' '},
                                                          {0xFF02, 0xFF02, "a full-width quote", '"'},
                                                          {0xFF0C, 0xFF0C, "a full-width comma", ','},
                                                          {0xFF1A, 0xFF1A, "a full-width colon", ':'}});
    for (const Lookalike& each : all) {
        if (character >= each.first && character <= each.last) {
            return &each;
        }
    }
    return nullptr;
}

} // namespace nodgate
