#include "app/gui/review/code_text.h"

#include <QPainter>

namespace nodgate::gui {

CodeText::CodeText(QQuickItem* parent) : QQuickPaintedItem(parent) {
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAnywhere);
    option.setTextDirection(Qt::LeftToRight);
    m_layout.setTextOption(option);
    connect(this, &CodeText::changed, this, &CodeText::layOut);
    connect(this, &QQuickItem::widthChanged, this, &CodeText::layOut);
}

void CodeText::componentComplete() {
    QQuickPaintedItem::componentComplete();
    layOut();
}

void CodeText::layOut() {
    constexpr qreal narrowest = 40;
    if (!isComponentComplete()) {
        return;
    }
    if (m_layout.text() != m_text || m_layout.font() != m_font) {
        m_layout.setFont(m_font);
        m_layout.setText(m_text);
    }
    m_layout.setCacheEnabled(true);
    qreal bottom = 0;
    m_layout.beginLayout();
    for (QTextLine line = m_layout.createLine(); line.isValid(); line = m_layout.createLine()) {
        line.setLineWidth(std::max(width(), narrowest));
        line.setPosition({0, bottom});
        bottom += std::ceil(line.height()) + 3;
    }
    m_layout.endLayout();
    setImplicitHeight(bottom);
    update();
}

void CodeText::paint(QPainter* painter) {
    QList<QTextLayout::FormatRange> formats;
    for (qsizetype at = 0; at + 3 < m_ranges.size(); at += 4) {
        QTextCharFormat format;
        format.setForeground(m_inks.value(m_ranges[at + 2]).value<QColor>());
        if (m_ranges[at + 3] != 0) {
            format.setBackground(m_mark);
        }
        formats.append({m_ranges[at], m_ranges[at + 1], format});
    }
    painter->setPen(m_inks.value(0).value<QColor>());
    m_layout.draw(painter, {0, 1.5}, formats);
}

} // namespace nodgate::gui
