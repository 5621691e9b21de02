#include "app/gui/runs/command_words.h"

#include "core/base/text.h"

namespace nodgate::gui {

std::optional<QStringList> splitWords(const QString& typed) {
    QStringList words;
    QChar quote;
    bool inWord = false;
    for (qsizetype at = 0; at < typed.size(); ++at) {
        const QChar letter = typed[at];
        if (quote.isNull() && letter.isSpace()) {
            inWord = false;
            continue;
        }
        if (!std::exchange(inWord, true)) {
            words << QString();
        }
        const bool escapes = letter == '\\' && at + 1 < typed.size() &&
                             (quote.isNull() || (quote == '"' && QString("\"\\$`").contains(typed[at + 1])));
        if (escapes) {
            words.last() += typed[++at];
        } else if (quote.isNull() && (letter == '"' || letter == '\'')) {
            quote = letter;
        } else if (letter == quote) {
            quote = QChar();
        } else {
            words.last() += letter;
        }
    }
    return quote.isNull() ? std::optional(words) : std::nullopt;
}

QString joinWords(QStringList words) {
    for (QString& word : words) {
        if (word.contains('\\') || splitWords(word) != QStringList{word}) {
            word = QString::fromStdString(shellQuoted(word.toStdString()));
        }
    }
    return words.join(' ');
}

} // namespace nodgate::gui
