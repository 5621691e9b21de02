#include "tests/support/test.h"

#include <QRegularExpression>

using namespace nodgate;

/// Rules that the window's sources keep.
class DesignTest : public QObject {
    Q_OBJECT

    /// What `pattern` finds in the files, once comments and whatever `excused` matches are gone.
    static std::string found(const char* folder, const char* extension, const QString& excused,
                             const QString& pattern) {
        const QRegularExpression literal("\"(?:[^\"\\\\\n]|\\\\.)*\"");
        QStringList hits;
        int files = 0;
        for (const auto& file : fs::recursive_directory_iterator(fs::path(NODGATE_SOURCE_DIR) / folder)) {
            const fs::path name = file.path().filename();
            if (name.extension() != extension || name == "Theme.qml" || name == "wording.cpp") {
                continue;
            }
            ++files;
            QString text = QString::fromStdString(readFile(file, 1 << 20));
            text.remove(QRegularExpression("(^|\\s)//.*|'\"'"));
            text.remove(QRegularExpression(excused + "\\(\\s*(" + literal.pattern() + "[\\s,]*)+"));
            for (const auto& match : literal.globalMatch(text)) {
                if (match.captured().contains(QRegularExpression(pattern))) {
                    hits << QString::fromStdString(name) + ": " + match.captured();
                }
            }
        }
        return files == 0 ? "no files" : hits.join('\n').toStdString();
    }

private Q_SLOTS:
    void everySentenceCanBeTranslated() {
        COMPARE_TEXT(found("qml", ".qml", "qsTr", "^\"[A-Z][a-z]+[ :…\"]|[a-z]{2} [a-z]{2}"), "");
        COMPARE_TEXT(found("app/gui", ".cpp", "\\b(tr|translate|qWarning|qInfo)", "^\"[A-Z][a-z]+ [a-z]+\\b"),
                     "");
    }

    void coloursComeFromTheTheme() {
        COMPARE_TEXT(found("qml", ".qml", "qsTr", "^\"(#[0-9a-fA-F]{3,8}|white|black|red|gr[ae]y)\""), "");
    }
};

NODGATE_TEST(DesignTest, "design")
#include "design_test.moc"
