pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

ColumnLayout {
    id: view

    required property Workbench app
    readonly property CheckpointList checkpoints: app.run.checkpoints
    readonly property bool idle: app.connection.online && !checkpoints.loading && !checkpoints.rewinding

    spacing: 0

    RowLayout {
        Layout.margins: 6
        Layout.leftMargin: 16

        PlainText {
            Layout.fillWidth: true
            text: view.app.run.hasFiles ? qsTr("A rewind saves the present state first.")
                                        : qsTr("The files are gone. A fork makes them anew.")
            color: Theme.muted
            font.pixelSize: Theme.body - 1
        }
        ActionButton {
            objectName: "refreshCheckpoints"
            enabled: view.idle
            text: qsTr("Refresh")
            glyph: "refresh"
            ink: Theme.muted
            flat: true
            onClicked: view.checkpoints.refresh()
        }
    }
    Callout {
        Layout.fillWidth: true
        Layout.margins: 16
        Layout.topMargin: 0
        text: view.checkpoints.error
    }
    Divider {
        Layout.fillWidth: true
    }
    RowList {
        id: list

        objectName: "checkpoints"
        Layout.fillWidth: true
        Layout.fillHeight: true
        model: view.checkpoints
        Accessible.name: qsTr("Checkpoints")

        delegate: CheckpointRow {
            width: list.width
            canRewind: view.idle && view.app.run.hasFiles
            canFork: view.idle && !view.app.starting
            onRewindRequested: view.checkpoints.rewind(checkpoint)
            onForkRequested: view.app.forkRun(checkpoint)
        }

        EmptyState {
            anchors.centerIn: parent
            visible: list.count === 0 && view.idle && view.checkpoints.error === ""
            glyph: "checkpoint"
            title: qsTr("No checkpoints")
            detail: qsTr("A run in a git repository gets one whenever its files have changed.")
        }
    }
}
