#include "runtimes/hosted/account.h"

#include "core/base/paths.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::hosted {

Account::Account(Names names, std::string usualAddress)
    : m_names(std::move(names)), m_key(trimmed(environmentValue(m_names.keyVariable.c_str()))),
      m_address(trimmed(environmentValue(m_names.addressVariable.c_str()))) {
    if (m_address.empty()) {
        m_address = std::move(usualAddress);
    }
    conceal(m_key);
}

const std::string& Account::key() const {
    if (m_key.empty()) {
        throw cannotStart(m_names.keyVariable + " is not set",
                          "Set it to an API key of your " + m_names.service + " account.");
    }
    if (!isToken(m_key)) {
        throw cannotStart(m_names.keyVariable + " holds white space or a character that no key has",
                          "Copy the key again.");
    }
    return m_key;
}

std::string Account::api() const {
    Address::parse(m_address, m_names.addressVariable);
    return withoutLastSlash(m_address);
}

Web Account::web(std::vector<std::string> headers) const {
    return {std::move(headers), "Check your network and " + m_names.addressVariable + ", and that " +
                                    m_names.service + " is up. SSL_CERT_FILE names a private CA."};
}

void Account::conceal(const std::string& secret) {
    if (!secret.empty()) {
        m_secrets.push_back(secret);
    }
}

std::string Account::clean(std::string_view text) const {
    std::string shown(trimmed(text));
    for (const std::string& secret : m_secrets) {
        shown = replaced(shown, secret, "[key]");
    }
    return elided(replaced(shown, "\n", " "), 300);
}

Error Account::failure(const std::string& action, const Reply& reply) const {
    const std::string& message = reply.body["message"].str();
    // Written afresh, so that no escape hides the key from clean().
    const std::string said = clean(!message.empty()      ? message
                                   : reply.body.isNull() ? reply.text
                                                         : reply.body.dump());
    const std::string cause = m_names.service + " would not " + action + " (status " +
                              std::to_string(reply.status) + (said.empty() ? "" : ": " + said) + ")";
    const auto says = [lower = toLower(said)](std::string_view word) {
        return lower.find(word) != std::string::npos;
    };
    if (reply.status == 401) {
        return cannotStart(cause, "The key was refused. Set " + m_names.keyVariable + " to a valid one.");
    }
    if (reply.status == 402 || reply.status == 429 || says("limit exceeded") || says("quota")) {
        return cannotStart(cause,
                           "The account is at a limit. End some of its sandboxes, wait, or raise the limit.");
    }
    if (reply.status == 403) {
        return cannotStart(cause, "Give the key in " + m_names.keyVariable + " that right, or use another.");
    }
    if (reply.status < 500 && says(m_names.source)) {
        return cannotStart(cause, "Name a " + m_names.source +
                                      " that this account has, after the target's \"://\".");
    }
    return cannotStart(cause, reply.status >= 500 ? "Try again later."
                                                  : "Check that " + m_names.addressVariable +
                                                        " is the API's address, where you have set it.");
}

Reply Account::expect(const std::string& action, Reply reply) const {
    if (!reply.ok()) {
        throw failure(action, reply);
    }
    return reply;
}

bool isIdentifier(std::string_view text) {
    return !text.empty() && text.size() <= 128 &&
           toLower(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string::npos;
}

bool isToken(std::string_view text) {
    return std::ranges::all_of(text, [](char letter) { return letter > ' ' && letter <= '~'; });
}

std::string withoutLastSlash(std::string url) {
    while (url.ends_with('/')) {
        url.pop_back();
    }
    return url;
}

} // namespace nodgate::hosted
