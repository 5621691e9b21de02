import QtQuick
import QtQuick.Controls.Basic
import Nodgate

// Shown whenever there is more to see: a payload must not look shorter than it is.
ScrollBar {
    id: bar

    visible: size < 1
    minimumSize: Math.min(0.5, 24 / Math.max(1, horizontal ? width : height))
    padding: 3
    hoverEnabled: true

    contentItem: Rectangle {
        implicitWidth: 6
        implicitHeight: 6
        radius: 3
        color: bar.pressed || bar.hovered ? Theme.muted : Theme.strongLine
    }
    background: Item {}
}
