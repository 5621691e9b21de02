#include "core/post/mailbox.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/post/envelope.h"

#include <algorithm>

namespace nodgate::post {
namespace {

// A file is NUMBER-SENDER and one of these.
constexpr std::string_view waitingEnding = ".sealed";
constexpr std::string_view keptEnding = ".read";
constexpr std::size_t numberDigits = 10;

} // namespace

std::vector<std::string> Mailbox::namesEndingIn(std::string_view ending) const {
    std::vector<std::string> names;
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::directory_iterator(m_folder, missing)) {
        const std::string name = entry.path().filename();
        if (name.ends_with(ending) && revealed(name) == name && entry.is_regular_file(missing)) {
            names.push_back(name);
        }
    }
    std::ranges::sort(names);
    return names;
}

std::string Mailbox::envelopeIn(const std::string& name) const {
    try {
        return readFile(m_folder / name, maxEnvelopeBytes);
    } catch (const Error&) {
        return {};
    }
}

void Mailbox::requireRoom(const std::string& senderRun) const {
    const std::vector<std::string> waiting = namesEndingIn(waitingEnding);
    const auto own = std::ranges::count_if(waiting, [&](const std::string& name) {
        return name.find("-" + senderRun + ".") != std::string::npos;
    });
    if (waiting.size() >= mostWaiting || std::cmp_greater_equal(own, mostFromOneRun)) {
        throw refused("the mailbox is full: it holds " + std::to_string(mostWaiting) +
                          " unread messages, and " + std::to_string(mostFromOneRun) + " from one run",
                      "Send it again once the recipient has read some.");
    }
}

void Mailbox::put(const std::string& senderRun, std::string_view envelope) const {
    if (envelope.size() > maxEnvelopeBytes) {
        throw refused("the envelope is past the limit of " + std::to_string(maxEnvelopeBytes) + " bytes");
    }
    requireRoom(senderRun);
    std::int64_t last = 0;
    for (const std::string& name : namesEndingIn("")) {
        last = std::max(last, parseInteger(name.substr(0, numberDigits)).value_or(0));
    }
    std::string number = std::to_string(last + 1);
    number.insert(0, numberDigits - std::min(number.size(), numberDigits), '0');
    makePrivateDirectory(m_folder);
    writeFileAtomically(m_folder / (number + "-" + senderRun).append(waitingEnding), envelope);
}

std::optional<Mailbox::Entry> Mailbox::first() const {
    const std::vector<std::string> waiting = namesEndingIn(waitingEnding);
    return waiting.empty() ? std::nullopt
                           : std::optional(Entry{waiting.front(), envelopeIn(waiting.front())});
}

void Mailbox::settle(const std::string& name, bool keep) const {
    if (std::ranges::count(namesEndingIn(waitingEnding), name) == 0) {
        return;
    }
    if (!keep) {
        fs::remove(m_folder / name);
        return;
    }
    fs::rename(m_folder / name, (m_folder / name).replace_extension(keptEnding));
    if (const std::vector<std::string> kept = namesEndingIn(keptEnding); kept.size() > mostKept) {
        fs::remove(m_folder / kept.front());
    }
}

void Mailbox::offerKept(const std::set<std::string>& except) const {
    for (const std::string& name : namesEndingIn(keptEnding)) {
        if (!except.contains(sha256Hex(envelopeIn(name)))) {
            fs::rename(m_folder / name, (m_folder / name).replace_extension(waitingEnding));
        }
    }
}

} // namespace nodgate::post
