import QtQuick
import Nodgate

Callout {
    id: callout

    required property Exporting exporting

    objectName: "exportProgress"
    text: exporting.progress
    tone: Tone.Accent

    ProgressLine {
        anchors.verticalCenter: parent.verticalCenter
    }
    ActionButton {
        objectName: "cancelExport"
        text: qsTr("Cancel")
        onClicked: callout.exporting.cancel()
    }
}
