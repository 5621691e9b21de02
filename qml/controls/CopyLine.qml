import QtQuick
import QtQuick.Layouts
import Nodgate

RowLayout {
    id: line

    required property Workbench app
    property string text

    spacing: 8

    SelectableText {
        Layout.fillWidth: true
        text: line.text
        font.family: Theme.mono
        font.pixelSize: Theme.body - 1
    }
    ActionButton {
        objectName: "copy"
        enabled: line.text !== ""
        text: qsTr("Copy")
        glyph: "copy"
        onClicked: line.app.copy(line.text)
    }
}
