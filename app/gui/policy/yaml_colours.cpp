#include "app/gui/policy/yaml_colours.h"

#include <QRegularExpression>
#include <QSyntaxHighlighter>

namespace nodgate::gui {
namespace {

class YamlPainter : public QSyntaxHighlighter {
public:
    YamlPainter(QObject* parent, const QVariantList& colours)
        : QSyntaxHighlighter(parent), m_colours(colours) {}

private:
    void highlightBlock(const QString& line) override {
        // A group a colour. Quoted text is matched only to be passed over.
        static const QRegularExpression token(R"("(?:[^"\\]|\\.)*+"|'[^']*+'|\b(\w++):(?= |$)|((?<!\S)#.*))"
                                              R"(|(?<=: )(?:(allow)|(ask|warn)|(deny))(?=\s*(?:[,}#]|$)))");
        for (const QRegularExpressionMatch& match : token.globalMatch(line)) {
            if (const int group = match.lastCapturedIndex(); group > 0) {
                setFormat(static_cast<int>(match.capturedStart(group)),
                          static_cast<int>(match.capturedLength(group)),
                          m_colours.value(group - 1).value<QColor>());
            }
        }
    }

    const QVariantList& m_colours;
};

} // namespace

YamlColours::YamlColours(QObject* parent) : QObject(parent) {
    auto* painter = new YamlPainter(this, m_colours);
    connect(this, &YamlColours::changed, painter, [this, painter] {
        painter->setDocument(m_document != nullptr ? m_document->textDocument() : nullptr);
    });
}

} // namespace nodgate::gui
