import QtQuick
import Nodgate

// A Row, since a layout of Qt 6.4 misses widths that change while it is being resized.
Row {
    id: actions

    required property Workbench app
    required property bool narrow
    readonly property CurrentRun run: app.run

    enabled: app.connection.online
    spacing: 4

    ActionButton {
        objectName: "pauseRun"
        visible: actions.run.live
        compact: actions.narrow
        text: actions.run.paused ? qsTr("Resume") : qsTr("Pause")
        keys: actions.app.commands.keysOf("run.pause")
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
    CommandButton {
        visible: actions.run.inWorkflow
        app: actions.app
        command: "run.workflow"
        text: qsTr("Show its workflow")
        glyph: "workflow"
        ink: Theme.accent
    }
    CommandButton {
        objectName: "exportRun"
        app: actions.app
        command: "run.export"
        text: qsTr("Export the evidence")
        glyph: "export"
    }
    CommandButton {
        objectName: "forkRun"
        enabled: !actions.app.starting
        app: actions.app
        command: "run.fork"
        text: qsTr("Fork")
        glyph: "fork"
    }
    CommandButton {
        objectName: "removeRun"
        visible: !actions.run.live
        app: actions.app
        command: "run.remove"
        text: qsTr("Remove")
        glyph: "trash"
    }
    GlyphButton {
        objectName: "runMenu"
        text: qsTr("More")
        glyph: "more"
        onClicked: menu.open("runs/RunMenu.qml")

        LazyPopup {
            id: menu

            anchors.fill: parent
            app: actions.app
        }
    }
}
