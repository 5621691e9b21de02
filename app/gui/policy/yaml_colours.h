#pragma once

#include <QQuickTextDocument>
#include <QtQml/qqmlregistration.h>

namespace nodgate::gui {

/// Colours the keys, comments and verdicts of a policy's text.
class YamlColours : public QObject {
    Q_OBJECT
    QML_ELEMENT
    Q_PROPERTY(QQuickTextDocument* document MEMBER m_document NOTIFY changed)
    /// Of keys, comments, allow, ask and deny.
    Q_PROPERTY(QVariantList colours MEMBER m_colours NOTIFY changed)

public:
    explicit YamlColours(QObject* parent = nullptr);

Q_SIGNALS:
    void changed();

private:
    QQuickTextDocument* m_document = nullptr;
    QVariantList m_colours;
};

} // namespace nodgate::gui
