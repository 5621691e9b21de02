import QtQuick
import QtQuick.Layouts
import Nodgate

// The three answers. The note's field takes their place, so the card keeps its height.
Item {
    id: bar

    required property Approval approval
    required property bool forRun
    property bool writingNote: false

    height: 32
    enabled: approval.open

    RowLayout {
        anchors.fill: parent
        visible: !bar.writingNote
        spacing: 6

        ActionButton {
            objectName: "deny"
            text: qsTr("Deny")
            horizontalPadding: 10
            ink: Theme.bad
            onClicked: bar.approval.deny("")
        }
        ActionButton {
            objectName: "denyWithNote"
            text: qsTr("Deny with note")
            horizontalPadding: 10
            onClicked: {
                bar.writingNote = true;
                note.forceActiveFocus();
            }
        }
        ActionButton {
            objectName: "allow"
            Layout.fillWidth: true
            enabled: arming.armed
            text: qsTr("Allow")
            glyph: "check"
            primary: true
            onClicked: bar.approval.allow(bar.forRun)
            // Some desktop themes let Enter press a button. It is the key that people type blind.
            Keys.onPressed: (event) => event.accepted = event.key === Qt.Key_Return || event.key === Qt.Key_Enter
            Keys.onReleased: (event) => event.accepted = event.key === Qt.Key_Return || event.key === Qt.Key_Enter

            Arming {
                id: arming
            }
        }
    }
    RowLayout {
        anchors.fill: parent
        visible: bar.writingNote
        spacing: 6

        LineInput {
            id: note

            objectName: "noteInput"
            Layout.fillWidth: true
            placeholderText: qsTr("A note for the agent")
            Accessible.name: placeholderText
            onAccepted: bar.approval.deny(text)
            Keys.onEscapePressed: bar.writingNote = false
        }
        ActionButton {
            objectName: "sendNote"
            text: qsTr("Deny")
            ink: Theme.bad
            onClicked: bar.approval.deny(note.text)
        }
        ActionButton {
            objectName: "cancelNote"
            text: qsTr("Back")
            glyph: "cross"
            compact: true
            flat: true
            onClicked: bar.writingNote = false
        }
    }
}
