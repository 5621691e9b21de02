import QtQuick
import Nodgate

Row {
    id: actions

    required property Workbench app
    required property bool narrow
    readonly property Workflows workflows: app.workflows

    enabled: app.connection.online
    spacing: 4

    ActionButton {
        objectName: "startWorkflow"
        visible: actions.workflows.preview
        enabled: !actions.workflows.busy
        text: actions.workflows.unattended ? qsTr("Start unattended") : qsTr("Start")
        glyph: "play"
        primary: true
        onClicked: actions.workflows.start()
    }
    ActionButton {
        objectName: "stopWorkflow"
        visible: actions.workflows.live
        compact: actions.narrow
        text: qsTr("Stop")
        glyph: "stop"
        ink: Theme.bad
        onClicked: actions.app.commands.run("workflow.stop")
    }
    ActionButton {
        objectName: "resumeWorkflow"
        visible: actions.workflows.resumable
        enabled: arming.armed && !actions.workflows.busy
        text: qsTr("Resume")
        glyph: "play"
        onClicked: actions.app.commands.run("workflow.resume")

        // It takes the place of Stop, and a second click there must not start the agents again.
        Arming {
            id: arming
        }
    }
    CommandButton {
        visible: !actions.workflows.preview
        app: actions.app
        command: "workflow.export"
        text: qsTr("Export the evidence")
        glyph: "export"
    }
    CommandButton {
        visible: !actions.workflows.preview && !actions.workflows.live
        app: actions.app
        command: "workflow.remove"
        text: qsTr("Remove")
        glyph: "trash"
    }
}
