#include "app/gui/icon.h"

#include "core/base/resource.h"

#include <QPainter>
#include <QPainterPath>
#include <QTextStream>
#include <QXmlStreamReader>

namespace nodgate::resources {
std::span<const Resource> icons();
} // namespace nodgate::resources

namespace nodgate::gui {
namespace {

constexpr qreal iconGrid = 24;

void addOutline(QPainterPath& path, QString data) {
    QTextStream words(&data);
    const auto point = [&words] {
        QPointF next;
        words >> next.rx() >> next.ry();
        return next;
    };
    for (QChar command; !(words >> Qt::ws >> command).atEnd() || command == 'Z'; command = {}) {
        if (command == 'M') {
            path.moveTo(point());
        } else if (command == 'L') {
            path.lineTo(point());
        } else if (command == 'C') {
            const QPointF first = point();
            const QPointF second = point();
            path.cubicTo(first, second, point());
        } else {
            path.closeSubpath();
        }
    }
}

QPainterPath readIcon(std::string_view svg) {
    QPainterPath path;
    QXmlStreamReader reader(QByteArray(svg.data(), static_cast<qsizetype>(svg.size())));
    const auto number = [&reader](const char* name) { return reader.attributes().value(name).toDouble(); };
    while (!reader.atEnd()) {
        if (reader.readNext() != QXmlStreamReader::StartElement) {
            continue;
        }
        if (reader.name() == u"path") {
            addOutline(path, reader.attributes().value("d").toString());
        } else if (reader.name() == u"circle") {
            path.addEllipse({number("cx"), number("cy")}, number("r"), number("r"));
        } else if (reader.name() == u"rect") {
            path.addRoundedRect(number("x"), number("y"), number("width"), number("height"), number("rx"),
                                number("rx"));
        }
    }
    return path;
}

void drawIcon(QPainter& painter, const QString& name, const QColor& color, qreal size) {
    static const QHash<QString, QPainterPath> paths = [] {
        QHash<QString, QPainterPath> all;
        for (const Resource& icon : resources::icons()) {
            all.insert(QString::fromStdString(std::string(icon.name)), readIcon(icon.text));
        }
        return all;
    }();
    if (!name.isEmpty() && !paths.contains(name)) {
        qWarning("There is no icon named %s", qPrintable(name));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(size / iconGrid, size / iconGrid);
    painter.strokePath(paths.value(name), QPen(color, 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
}

} // namespace

Icon::Icon(QQuickItem* parent) : QQuickPaintedItem(parent) {
    setImplicitSize(16, 16);
    connect(this, &Icon::changed, this, [this] { update(); });
}

void Icon::paint(QPainter* painter) {
    drawIcon(*painter, m_name, m_color, std::min(width(), height()));
}

QIcon applicationIcon() {
    QPixmap pixmap(128, 128);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    drawIcon(painter, "nodgate", QColor(0x5B, 0x8D, 0xF6), pixmap.width());
    painter.end();
    return pixmap;
}

} // namespace nodgate::gui
