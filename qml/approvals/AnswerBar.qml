import QtQuick
import QtQuick.Layouts
import Nodgate

// The three answers. The note's field takes their place, so the card keeps its height.
Item {
    id: bar

    required property Approval approval
    required property ApprovalQueue queue
    property bool writingNote: false

    function writeNote(): void {
        writingNote = true;
        note.forceActiveFocus();
    }

    height: 32
    enabled: approval.open

    // The batch bar comes and goes over the cards, so a second click on it could land here.
    Connections {
        target: bar.queue

        function onTickedChanged(): void {
            allow.restart();
        }
    }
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
            text: bar.approval.kind === "request" ? qsTr("With a note") : qsTr("Deny with note")
            horizontalPadding: 10
            onClicked: bar.writeNote()
        }
        AllowButton {
            id: allow

            objectName: "allow"
            Layout.fillWidth: true
            text: qsTr("Allow")
            glyph: bar.approval.kind === "gate" ? "signature" : "check"
            onClicked: bar.approval.allow()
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
            maximumLength: 1000
            // Where the note may be meant for Allow, Enter picks neither answer.
            onAccepted: bar.approval.kind !== "request" && bar.approval.deny(text)
            onVisibleChanged: if (!visible) focus = false
            Keys.onEscapePressed: bar.writingNote = false
        }
        ActionButton {
            objectName: "sendNote"
            text: qsTr("Deny")
            ink: Theme.bad
            onClicked: bar.approval.deny(note.text)
        }
        AllowButton {
            objectName: "allowWithNote"
            visible: bar.approval.kind === "request"
            text: qsTr("Allow")
            glyph: ""
            onClicked: bar.approval.allow(note.text)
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
