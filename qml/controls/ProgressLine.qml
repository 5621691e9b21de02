import QtQuick
import Nodgate

// Work under way. It moves only while it is visible, so show it only while there is work.
Rectangle {
    id: line

    // From 0 to 1, or negative where the extent is unknown.
    property real value: -1
    property int step: 0

    implicitWidth: 120
    implicitHeight: 3
    radius: 1.5
    color: Theme.line
    Accessible.role: Accessible.ProgressBar
    Accessible.name: qsTr("Progress")

    Rectangle {
        x: line.value < 0 ? (line.width - width) * (1 - Math.cos(line.step / 6)) / 2 : 0
        width: line.width * (line.value < 0 ? 0.25 : Math.min(line.value, 1))
        height: line.height
        radius: line.radius
        color: Theme.accent
    }
    // An animation would redraw the window sixty times a second, while the work needs the processor.
    Timer {
        interval: 50
        repeat: true
        running: line.visible && line.value < 0
        onTriggered: line.step += 1
    }
}
