import QtQuick
import Nodgate

// The background of whatever floats above the page. Its shadow is two plain frames, which need no GPU.
Rectangle {
    radius: Theme.radius + 3
    color: Theme.raised
    border.color: Theme.strongLine

    Repeater {
        model: 2

        Rectangle {
            required property int index

            z: -1
            anchors.fill: parent
            anchors.margins: -2 - 3 * index
            anchors.topMargin: -index
            radius: Theme.radius + 5 + 3 * index
            color: Theme.shadow
        }
    }
}
