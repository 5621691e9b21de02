#include "app/gui/window_layout.h"

#include <QMetaProperty>

namespace nodgate::gui {

WindowLayout::WindowLayout(WindowSettings& settings) {
    for (int at = staticMetaObject.propertyOffset(); at < staticMetaObject.propertyCount(); ++at) {
        const QMetaProperty member = staticMetaObject.property(at);
        member.write(this, settings.value(member.name(), member.read(this)));
    }
    connect(this, &WindowLayout::changed, &settings, [this, &settings] {
        for (int at = staticMetaObject.propertyOffset(); at < staticMetaObject.propertyCount(); ++at) {
            settings.setValue(staticMetaObject.property(at).name(), staticMetaObject.property(at).read(this));
        }
    });
}

void WindowLayout::resetPanes() {
    m_listWidth = m_queueWidth = 0;
    m_listOpen = m_queueOpen = true;
    Q_EMIT changed();
}

} // namespace nodgate::gui
