#pragma once

#include <QColor>
#include <QIcon>
#include <QQuickPaintedItem>

namespace nodgate::gui {

/// One of resources/icons, stroked in a colour. Those files keep to circles, rectangles and paths
/// of absolute M, L, C and Z on a 24-unit grid, so that drawing them needs no SVG plugin.
class Icon : public QQuickPaintedItem {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(QString name MEMBER m_name NOTIFY changed)
    Q_PROPERTY(QColor color MEMBER m_color NOTIFY changed)

public:
    explicit Icon(QQuickItem* parent = nullptr);

    void paint(QPainter* painter) override;

Q_SIGNALS:
    void changed();

private:
    QString m_name;
    QColor m_color;
};

QIcon applicationIcon();

} // namespace nodgate::gui
