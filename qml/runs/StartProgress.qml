import QtQuick
import Nodgate

Callout {
    id: progress

    required property Starter starter

    objectName: "startProgress"
    tone: Tone.Accent
    text: starter.progress

    ProgressLine {
        anchors.verticalCenter: parent.verticalCenter
        width: 64
    }
    ActionButton {
        objectName: "cancelStart"
        text: qsTr("Cancel")
        onClicked: progress.starter.cancel()
    }
}
