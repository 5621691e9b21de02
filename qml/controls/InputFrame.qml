import QtQuick
import Nodgate

Rectangle {
    property bool lit: false

    radius: Theme.radius
    color: Theme.panel
    border.width: lit ? 2 : 1
    border.color: lit ? Theme.accent : Theme.fieldLine
}
