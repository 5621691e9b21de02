import QtQuick
import QtQuick.Controls.Basic
import Nodgate

// A checkbox whose state stays with the model: a click only asks for the change.
AbstractButton {
    id: box

    property bool ticked: false

    padding: 5
    leftPadding: 0
    opacity: enabled ? 1 : 0.45
    Accessible.role: Accessible.CheckBox
    Accessible.name: text
    Accessible.checked: ticked

    contentItem: Row {
        spacing: 8

        Rectangle {
            anchors.verticalCenter: parent.verticalCenter
            width: 15
            height: 15
            radius: 3
            color: box.ticked ? Theme.primary : Theme.clear
            border.width: box.visualFocus ? 2 : box.ticked ? 0 : 1
            border.color: box.visualFocus ? Theme.text : Theme.muted

            Icon {
                anchors.centerIn: parent
                width: 12
                height: 12
                visible: box.ticked
                name: "check"
                color: Theme.primaryText
            }
        }
        PlainText {
            anchors.verticalCenter: parent.verticalCenter
            visible: text !== ""
            text: box.text
            font.pixelSize: Theme.body - 1
            Accessible.ignored: true
        }
    }
}
