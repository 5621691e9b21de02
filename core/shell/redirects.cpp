#include "core/shell/reader.h"

#include <algorithm>
#include <utility>

namespace nodgate::shell {

const Redirect* Command::input() const {
    const auto last = std::find_if(redirects.rbegin(), redirects.rend(),
                                   [](const Redirect& redirect) { return redirect.standardInput; });
    return last == redirects.rend() ? nullptr : &*last;
}

bool Reader::readRedirect(List& list) {
    const std::size_t start = m_at;
    std::string descriptor;
    const bool named = take("{");
    while (named ? isNameByte(peek()) : isAmong(peek(), "0123456789")) {
        descriptor += next();
    }
    std::string sign;
    bool both = false;
    if (!named || (!descriptor.empty() && take("}"))) {
        both = descriptor.empty() && peek(1) == '>' && take("&");
        for (const char* each : {"<<<", "<<-", "<<", "<&", "<>", ">>", ">&", ">|", "<", ">"}) {
            if (sign.empty() && peek(1) != '(' && take(each)) {
                sign = each;
            }
        }
        m_wary |= named && !sign.empty();
    }
    if (sign.empty()) {
        m_at = start;
        return false;
    }
    Command& command = list.command();
    const bool standardInput = descriptor.empty() ? sign[0] == '<' : descriptor == "0";
    skipBlanks();
    const std::size_t targetAt = m_at;
    Word target = readOperand();
    if (sign == "<<" || sign == "<<-") {
        const std::string_view written = m_text.substr(targetAt, m_at - targetAt);
        if (written.find_first_of("$`~\n") != std::string_view::npos) {
            complain("an unusual end mark of a here-document");
        }
        list.documents.push_back(
            {list.script.size() - 1, command.redirects.size(), target.text + (peek() == '\r' ? "\r" : ""),
             written.find_first_of("'\"\\") != std::string_view::npos, sign == "<<-", m_at});
        sign = "<<";
    }
    // For a POSIX shell `&>` ends the command, so a word after the target would begin another.
    if (skipBlanks(); both && !atWordEnd() && !isAmong(peek(1), "<>")) {
        complain("a word after &>, which shells read differently");
    }
    command.redirects.push_back({std::move(sign), std::move(target), standardInput});
    return true;
}

std::string Reader::readHereText(const HereDocument& document) {
    std::string text;
    while (more()) {
        const std::size_t start = m_at;
        std::string line(takeLine());
        const auto continues = [&line] { return (line.size() - (line.find_last_not_of('\\') + 1)) % 2 == 1; };
        while (!document.quoted && more() && continues()) {
            line.pop_back();
            line += takeLine();
        }
        line.erase(0, document.indented ? line.find_first_not_of('\t') : 0);
        if (line == document.end) {
            return text;
        }
        // Within a substitution, bash also ends it at "EOF)".
        if (m_depth > 1 && line.starts_with(document.end) &&
            line.find(')', document.end.size()) != std::string::npos) {
            if (line[document.end.size()] != ')') {
                complain("a here-document whose end is in doubt");
            }
            m_at = std::min(m_text.find(')', start), m_text.size());
            return text;
        }
        text.append(line).push_back('\n');
    }
    complain("a here-document that does not end");
    return text;
}

void Reader::readHereDocuments(List& list) {
    if (list.documents.empty()) {
        return;
    }
    // A line end that was read as part of something else may be where the shell begins the document.
    const std::size_t from = list.documents[0].announcedAt;
    const std::string_view between = m_text.substr(from, m_at - 1 - from);
    const bool comments = between.find('#') != std::string_view::npos;
    for (std::size_t at = 1; at < between.size(); ++at) {
        if (between[at] == '\n' && (comments || between[at - 1] != '\\')) {
            complain("a here-document whose start is in doubt");
        }
    }
    for (const HereDocument& document : std::exchange(list.documents, {})) {
        const std::string text = readHereText(document);
        Draft body;
        if (document.quoted) {
            body.add(text);
        } else {
            const std::string_view outer = std::exchange(m_text, text);
            const std::size_t resume = std::exchange(m_at, 0);
            while (more()) {
                take("\\\"") ? body.add("\\\"") : readPiece(body, true);
            }
            m_text = outer;
            m_at = resume;
        }
        list.script[document.command].redirects[document.redirect].target = body.whole();
    }
}

} // namespace nodgate::shell
