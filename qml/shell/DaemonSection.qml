import QtQuick
import QtQuick.Layouts
import Nodgate

Section {
    id: section

    required property Workbench app
    property bool asking: false

    objectName: "daemon"
    title: qsTr("Daemon")
    detail: qsTr("It keeps runs going while the window is closed.")

    RowLayout {
        PlainText {
            Layout.fillWidth: true
            text: section.app.machine.daemon
        }
        ActionButton {
            objectName: "stopDaemon"
            enabled: section.app.connection.online
            text: qsTr("Stop the daemon")
            glyph: "stop"
            ink: Theme.bad
            onClicked: {
                section.asking = section.app.anyLive;
                if (!section.asking)
                    section.app.machine.stopDaemon();
            }
        }
    }
    Callout {
        Layout.fillWidth: true
        tone: Tone.Warn
        text: section.asking ? qsTr("That stops and seals every live run.") : ""

        ActionButton {
            text: qsTr("Cancel")
            onClicked: section.asking = false
        }
        ActionButton {
            objectName: "confirmStopDaemon"
            text: qsTr("Stop them all")
            ink: Theme.bad
            onClicked: {
                section.asking = false;
                section.app.machine.stopDaemon();
            }
        }
    }
}
