#include "core/proxy/database/statements.h"

#include "core/base/digest.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::proxy {
namespace {

using postgres::Fields;
using postgres::terminated;
using StepKind = Statements::Step::Kind;

/// The server tells statements' names apart by this many bytes.
constexpr std::size_t nameBytes = 63;
constexpr std::size_t mostPreparedBytes = 32 << 20;
constexpr std::size_t copyOverlap = 1 << 10;
constexpr std::size_t longestLogin = 64 << 10;
constexpr std::uint32_t saslOffer = 10;

Statements::Step refusedStep(const std::string& reason, const std::string& remedy) {
    return {.kind = StepKind::Refuse, .failure = {403, "sql.protocol", reason, remedy}};
}

bool isAscii(std::string_view text) {
    return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

/// Channel binding cannot pass a proxy, and a client with no TLS takes its offer for an attack.
std::string withoutChannelBinding(const std::string& body) {
    Fields fields(body);
    if (fields.number(4) != saslOffer) {
        return body;
    }
    std::string offer = postgres::int32(saslOffer);
    for (std::string name = fields.text(); !name.empty(); name = fields.text()) {
        offer += name.ends_with("-PLUS") ? "" : terminated(name);
    }
    return offer + '\0';
}

} // namespace

Statements::Step Statements::examine(const postgres::Message& message) {
    const char type = message.type;
    const auto isOneOf = [type](std::string_view types) {
        return types.find(type) != std::string_view::npos;
    };
    Fields fields(message.body);
    if (type == 'X' || (!m_loggedIn && type == 'p' && message.body.size() <= longestLogin)) {
        return {};
    }
    if (!m_loggedIn || !isOneOf(m_copying ? "dcfHS" : "dcfHSQPBEDCF")) {
        throw postgres::violation("a message is unknown or out of place");
    }
    if (m_copying ? isOneOf("HS") : isOneOf("dcf") || (m_failed && type != 'S')) {
        return {StepKind::Drop};
    }
    switch (type) {
    case 'P':
        if (!isAscii(fields.text())) {
            return refusedStep("A prepared statement's name is not ASCII.", "Name it in ASCII.");
        }
        [[fallthrough]];
    case 'Q':
        return examineText(fields.text());
    case 'B':
        return examineBind(postgres::Bind::parse(message.body));
    case 'd':
    case 'f':
        return examineCopyData(message.body);
    case 'F':
        return refusedStep("A FunctionCall message is not SQL, so no rule can judge it.",
                           "Call the function in a SELECT statement.");
    default:
        return {};
    }
}

/// In Shift JIS a quote's escape can be half of a character, and with old-style strings a backslash
/// escapes a quote. The server would then see other statements than the policy's parser did.
Statements::Step Statements::examineText(std::string text) const {
    const bool doubtful = (text.find('\\') != std::string::npos && (m_unsettled || !m_plainStrings)) ||
                          (!isAscii(text) && (m_unsettled || !m_plainEncoding));
    if (!doubtful) {
        return {StepKind::Judge, {std::move(text)}};
    }
    return refusedStep(
        "The statement holds a backslash or a character beyond ASCII, which the server may read otherwise.",
        m_unsettled ? "Send it first after a Sync, or bind the value as a parameter."
                    : "SET client_encoding = 'UTF8' and standard_conforming_strings = on.");
}

Statements::Prepared* Statements::findPrepared(const std::string& name) {
    // If a Parse since the last Sync fails, so does the Bind.
    const auto latest =
        std::ranges::find(m_unconfirmed.rbegin(), m_unconfirmed.rend(), name, &Prepared::name);
    if (latest != m_unconfirmed.rend()) {
        return &*latest;
    }
    const auto found = m_prepared.find(name);
    return found != m_prepared.end() ? &found->second : nullptr;
}

Statements::Step Statements::examineBind(const postgres::Bind& bind) {
    Prepared* prepared = findPrepared(bind.statement.substr(0, nameBytes));
    if (prepared == nullptr) {
        const std::string name = bind.statement.empty() ? "unnamed" : bind.statement;
        return {StepKind::Judge, {"EXECUTE " + postgres::quotedName(name), bind.values}};
    }
    return {std::exchange(prepared->bound, true) ? StepKind::Judge : StepKind::JudgeAgain,
            {prepared->text, bind.values}};
}

Statements::Step Statements::examineCopyData(const std::string& data) {
    std::string text = m_copyTail + data;
    m_copyTail = text.substr(text.size() - std::min(text.size(), copyOverlap));
    return {StepKind::JudgeAgain, {.parameters = {std::move(text)}}};
}

std::string Statements::pass(const postgres::Message& message) {
    Fields fields(message.body);
    switch (message.type) {
    case 'P':
        m_unconfirmed.push_back({fields.text().substr(0, nameBytes), fields.text()});
        m_preparedBytes += nameBytes + m_unconfirmed.back().text.size();
        if (m_preparedBytes > mostPreparedBytes) {
            throw Failure{413, "limit.statements", "the connection's prepared statements are past 32 MiB",
                          "Connect again."};
        }
        break;
    case 'C':
        // Where the server keeps the statement after all, a Bind of it counts as EXECUTE.
        if (fields.bytes(1) == "S") {
            forget(fields.text().substr(0, nameBytes));
        }
        break;
    case 'B':
        m_unsettled = true;
        break;
    case 'E':
        m_unsettled = true;
        m_awaited = Awaited::Outcome;
        return message.encoded() + postgres::Message{'H'}.encoded();
    case 'Q':
    case 'S':
        m_awaited = Awaited::Ready;
        break;
    case 'c':
    case 'f':
        m_copying = false;
        return message.encoded() + postgres::Message{'H'}.encoded();
    default:
        break;
    }
    return message.encoded();
}

std::string Statements::refuse(const postgres::Message& message, const Failure& failure) {
    const std::string word = "refused_by_nodgate_" + randomHex(8);
    m_refusals.emplace(word, failure);
    if (message.type == 'Q' || message.type == 'F') {
        return pass({'Q', terminated(word)});
    }
    if (message.type == 'd' || message.type == 'f') {
        return m_copying ? pass({'f', terminated(word)}) : "";
    }
    m_failed = true;
    return postgres::Message{'P', terminated(word) + terminated(word) + std::string(2, '\0')}.encoded();
}

bool Statements::needsBody(char type) {
    return type == 'E' || type == 'S' || type == 'R' || type == 'K';
}

std::string Statements::translate(postgres::Message message) {
    note(message.type);
    if (message.type == 'S') {
        noteSetting(message.body);
    } else if (message.type == 'R') {
        message.body = withoutChannelBinding(message.body);
    } else if (message.type == 'E') {
        for (const auto& [word, failure] : m_refusals) {
            if (message.body.find(word) != std::string::npos) {
                return postgres::errorFor(failure, false);
            }
        }
    }
    return message.encoded();
}

void Statements::noteSetting(std::string_view body) {
    Fields fields(body);
    const std::string name = fields.text();
    const std::string value = toUpper(fields.text());
    if (name == "client_encoding") {
        m_plainEncoding =
            value == "UTF8" || value == "UNICODE" || value == "SQL_ASCII" || value.starts_with("LATIN");
    } else if (name == "standard_conforming_strings") {
        m_plainStrings = value == "ON";
    }
}

void Statements::forget(const std::string& name) {
    if (const auto entry = m_prepared.extract(name)) {
        m_preparedBytes -= nameBytes + entry.mapped().text.size();
    }
}

void Statements::note(char type) {
    if (type == '1' && !m_unconfirmed.empty()) {
        const std::string name = m_unconfirmed.front().name;
        forget(name);
        m_prepared.emplace(name, std::move(m_unconfirmed.front()));
        m_unconfirmed.pop_front();
    } else if (type == 'G') {
        m_copying = true;
        m_copyTail.clear();
    } else if (type == 'Z') {
        for (const Prepared& lost : std::exchange(m_unconfirmed, {})) {
            m_preparedBytes -= nameBytes + lost.text.size();
        }
        m_refusals.clear();
        m_loggedIn = true;
        m_failed = m_unsettled = m_copying = false;
        m_awaited = Awaited::Nothing;
    } else if (type == 'E' || type == 'C' || type == 'I' || type == 's') {
        m_failed = m_failed || type == 'E';
        m_copying = false;
        m_awaited = m_awaited == Awaited::Outcome ? Awaited::Nothing : m_awaited;
    }
}

} // namespace nodgate::proxy
