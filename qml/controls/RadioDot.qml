import QtQuick
import Nodgate

Rectangle {
    property bool chosen: false

    implicitWidth: 14
    implicitHeight: 14
    radius: 7
    color: Theme.clear
    border.width: chosen ? 4 : 1
    border.color: chosen ? Theme.accent : Theme.muted
}
