#include "app/cli/signer_check.h"

#include "app/cli/public_key.h"
#include "core/base/text.h"

namespace nodgate::cli {

SignerCheck::SignerCheck(const Arguments& arguments) {
    const bool trusted = arguments.has("trusted");
    const std::size_t lists = arguments.values("signers").size() + (trusted ? 1 : 0);
    if (lists + (arguments.has("key") ? 1 : 0) > 1) {
        throw badInput("verify takes one of --key, --trusted and --signers, once",
                       "To accept several keys, list them in one file for --signers.");
    }
    if (arguments.has("key")) {
        m_key = readPublicKey(arguments.value("key"), "--key", signersKeyRemedy).text();
    } else if (arguments.has("signers")) {
        m_list = receipts::readSignerList(arguments.value("signers"));
        m_listName = "the signers in " + revealed(arguments.value("signers"));
    }
    std::optional<Paths> paths; // With no home, nobody is known, and nothing is wrong.
    try {
        paths = Paths::fromEnvironment();
        m_known = receipts::evidenceSigners(*paths);
    } catch (const std::exception& error) {
        // Trouble with this user's files says nothing about the bundle, so it never gives status 1.
        if (trusted) {
            throw badInput(error.what(), asError(error).remedy());
        }
        if (paths) {
            tell("warning: cannot look the signer up among those you know: " + nodgate::describe(error));
        }
    }
    if (trusted) {
        m_list = m_known;
        m_listName = "your trusted signers";
    }
}

void SignerCheck::require(const std::string& signer) const {
    if (m_key && *m_key != signer) {
        throw refused("it is signed by another key: " + labelled(signer) + ", not " + *m_key);
    }
    if (m_list && !m_list->nameOf(signer)) {
        throw refused("it is signed by another key: " + labelled(signer) + " is not among " + m_listName);
    }
}

std::optional<std::string> SignerCheck::nameOf(const std::string& signer) const {
    const auto listed = m_list ? m_list->nameOf(signer) : std::nullopt;
    return listed ? listed : m_known.nameOf(signer);
}

std::string SignerCheck::labelled(const std::string& signer) const {
    const std::string state = m_known.ownState(signer);
    const std::string whose = state == "current"      ? "your own key"
                              : state == "retired"    ? "a past key of yours"
                              : state == "distrusted" ? "a past key of yours that you no longer trust"
                                                      : revealed(nameOf(signer).value_or(""));
    return whose.empty() ? signer : signer + " (" + whose + ")";
}

Json SignerCheck::describe(const std::string& signer) const {
    const std::optional<std::string> name = nameOf(signer);
    const std::string own = m_known.ownState(signer);
    const Json state = !own.empty() ? Json(own) : m_known.nameOf(signer) ? Json("trusted") : Json();
    return Json::object({{"signer_checked", demanded()},
                         {"signer_name", name ? Json(*name) : Json()},
                         {"signer_state", state}});
}

std::string SignerCheck::inWords(const std::string& signer) const {
    std::string text = "Signed by " + labelled(signer) + "\n";
    text +=
        m_key    ? "That is the key you gave.\n"
        : m_list ? "That is one of " + m_listName + ".\n"
        : m_known.nameOf(signer)
            ? "The signer was not checked for the exit status. Add --trusted to require one that you trust.\n"
            : "The signer was not checked, and anyone can sign a bundle. Add --key with the key that you "
              "expect.\n";
    if (m_known.ownState(signer) == "distrusted") {
        text += "Warning: whoever holds that key could have made this bundle, with any date.\n";
    }
    return text;
}

} // namespace nodgate::cli
