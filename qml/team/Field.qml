import QtQuick
import QtQuick.Layouts
import Nodgate

// A line to type, with its label. Children go after it.
RowLayout {
    id: field

    required property string label
    property alias text: input.text
    property alias hint: input.placeholderText
    readonly property bool filled: text.trim() !== ""

    signal accepted

    spacing: 8

    PlainText {
        Layout.preferredWidth: 92
        text: field.label
        color: Theme.muted
    }
    LineInput {
        id: input

        objectName: "input"
        Layout.fillWidth: true
        Accessible.name: field.label
        onAccepted: field.accepted()
    }
}
