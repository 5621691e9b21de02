import QtQuick
import Nodgate

// The rule that a grant makes, to read and to copy into a policy.
SelectableText {
    padding: 6
    font.family: Theme.mono
    font.pixelSize: Theme.small - 1

    Rectangle {
        z: -1
        anchors.fill: parent
        radius: Theme.radius - 2
        color: Theme.hover
    }
}
