import QtQuick
import Nodgate

Rectangle {
    property bool lit: false

    radius: Theme.radius
    color: Theme.panel
    border.color: lit ? Theme.accent : Theme.strongLine
}
