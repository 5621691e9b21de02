import QtQuick
import QtQuick.Layouts
import Nodgate

// What came of the user's last action, where that was at one of these places.
ColumnLayout {
    id: answer

    required property Workbench app
    required property Desk desk
    required property var places

    objectName: "reply"
    visible: desk.reply !== "" && places.includes(desk.place)
    spacing: 8

    Callout {
        Layout.fillWidth: true
        tone: answer.desk.tone
        text: answer.desk.reply

        GlyphButton {
            text: qsTr("Dismiss")
            glyph: "cross"
            onClicked: answer.desk.dismiss()
        }
    }
    CopyLine {
        objectName: "handout"
        visible: text !== ""
        app: answer.app
        text: answer.desk.handout
    }
}
