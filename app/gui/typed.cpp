#include "app/gui/typed.h"

#include <QDir>

namespace nodgate::gui {

std::string typedText(const QString& text) {
    return text.trimmed().toStdString();
}

Json typedList(const QString& text, QChar separator) {
    Json items = Json::array();
    for (const QString& item : text.split(separator)) {
        if (std::string filled = typedText(item); !filled.empty()) {
            items.push(std::move(filled));
        }
    }
    return items;
}

QString absolutePath(const QString& typed) {
    const QString path = typed.trimmed();
    const bool inHome = path == "~" || path.startsWith("~/");
    return QDir::current().absoluteFilePath(inHome ? QDir::homePath() + path.mid(1) : path);
}

bool namesPolicyFile(std::string_view policy) {
    return policy.find_first_of("/.") != std::string_view::npos;
}

Json stringsOf(const QStringList& texts) {
    Json list = Json::array();
    for (const QString& text : texts) {
        list.push(text.toStdString());
    }
    return list;
}

} // namespace nodgate::gui
