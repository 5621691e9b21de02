import QtQuick
import Nodgate

Rectangle {
    property alias text: label.text

    visible: text !== ""
    implicitWidth: label.implicitWidth + 12
    implicitHeight: 20
    radius: 4
    color: Theme.panel
    border.color: Theme.line

    PlainText {
        id: label

        anchors.centerIn: parent
        color: Theme.muted
        font.pixelSize: Theme.small
    }
}
