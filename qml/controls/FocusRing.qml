import QtQuick
import Nodgate

Rectangle {
    anchors.fill: parent
    z: 10
    radius: Theme.radius
    color: Theme.clear
    border.width: 2
    border.color: Theme.accent
}
