#pragma once

#include <QQuickPaintedItem>
#include <QTextLayout>

namespace nodgate::gui {

/// A line of code that wraps, coloured by ranges. No markup is made, so none can be smuggled in.
class CodeText : public QQuickPaintedItem {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(QString text MEMBER m_text NOTIFY changed)
    /// Four numbers a range: start, length, an index into `inks`, and whether it is marked.
    Q_PROPERTY(QList<int> ranges MEMBER m_ranges NOTIFY changed)
    Q_PROPERTY(QVariantList inks MEMBER m_inks NOTIFY changed)
    Q_PROPERTY(QColor mark MEMBER m_mark NOTIFY changed)
    Q_PROPERTY(QFont font MEMBER m_font NOTIFY changed)

public:
    explicit CodeText(QQuickItem* parent = nullptr);

    void paint(QPainter* painter) override;

Q_SIGNALS:
    void changed();

private:
    void componentComplete() override;
    void layOut();

    QString m_text;
    QList<int> m_ranges;
    QVariantList m_inks;
    QColor m_mark;
    QFont m_font;
    QTextLayout m_layout;
};

} // namespace nodgate::gui
