#include "app/cli/public_key.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace nodgate::cli {

receipts::PublicKey readPublicKey(const std::string& textOrFile, const std::string& what,
                                  const char* remedy) {
    constexpr std::size_t maxKeyFileBytes = 4096;
    auto key = receipts::PublicKey::parse(cleanText(textOrFile));
    if (std::error_code missing; !key && fs::exists(textOrFile, missing)) {
        key = receipts::PublicKey::parse(cleanText(readFile(textOrFile, maxKeyFileBytes)));
    }
    if (!key) {
        throw badInput(what + " \"" + elided(textOrFile, 200) +
                           "\" is neither a public key nor a file that holds one",
                       remedy);
    }
    return *key;
}

} // namespace nodgate::cli
