import QtQuick
import Nodgate

// A Row, since a layout of Qt 6.4 misses widths that change while it is being resized.
Row {
    id: actions

    required property Workbench app
    required property bool narrow
    readonly property CurrentRun run: app.run

    signal exportRequested

    enabled: app.connection.online
    spacing: 6

    ActionButton {
        objectName: "pauseRun"
        visible: actions.run.live
        compact: actions.narrow
        text: actions.run.paused ? qsTr("Resume") : qsTr("Pause")
        glyph: actions.run.paused ? "play" : "pause"
        onClicked: actions.run.togglePause()
    }
    ActionButton {
        objectName: "stopRun"
        visible: actions.run.live
        compact: actions.narrow
        text: qsTr("Stop")
        glyph: "stop"
        ink: Theme.bad
        onClicked: actions.run.stop()
    }
    ActionButton {
        objectName: "resumeRun"
        visible: !actions.run.live && actions.run.hasFiles
        enabled: arming.armed && !actions.app.starting
        compact: actions.narrow
        text: qsTr("Resume")
        glyph: "play"
        onClicked: actions.app.resumeRun()

        // It takes the place of Stop, and a second click there must not start the agent again.
        Arming {
            id: arming
        }
    }
    ActionButton {
        objectName: "exportRun"
        compact: actions.narrow
        text: qsTr("Export")
        glyph: "export"
        onClicked: actions.exportRequested()
    }
    ActionButton {
        objectName: "forkRun"
        enabled: !actions.app.starting
        compact: actions.narrow
        text: qsTr("Fork")
        glyph: "fork"
        onClicked: actions.app.forkRun("")
    }
    ActionButton {
        objectName: "removeRun"
        enabled: !actions.run.live
        compact: true
        text: qsTr("Remove")
        glyph: "trash"
        onClicked: actions.run.removal.ask()
    }
}
