pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

// Starts a workflow from a file, and lists those that there are.
FocusScope {
    id: overview

    required property Workbench app
    readonly property Workflows workflows: app.workflows

    ColumnLayout {
        x: Math.round((parent.width - width) / 2)
        y: 18
        width: Math.min(parent.width - 48, 760)
        height: parent.height - y
        spacing: 8

        RowLayout {
            PlainText {
                Layout.fillWidth: true
                text: qsTr("Workflows")
                font.pixelSize: Theme.title
                font.weight: Font.DemiBold
            }
            CommandButton {
                app: overview.app
                command: "identities"
                compact: false
                text: qsTr("Identities")
                glyph: "person"
            }
        }
        RowLayout {
            Layout.topMargin: 4
            spacing: 8

            LineInput {
                objectName: "workflowFile"
                Layout.fillWidth: true
                focus: true
                placeholderText: qsTr("The path of a workflow file")
                text: overview.workflows.file
                Accessible.name: qsTr("Workflow file")
                onTextEdited: overview.workflows.file = text
                onAccepted: overview.workflows.check()
            }
            ActionButton {
                objectName: "browseWorkflow"
                text: qsTr("Browse")
                glyph: "folder"
                onClicked: dialog.openAt(overview.workflows.file || `${overview.app.form.repo}/`)
            }
        }
        RowLayout {
            spacing: 8

            CheckMark {
                objectName: "workflowUnattended"
                Layout.fillWidth: true
                text: qsTr("Unattended: deny whatever would ask")
                ticked: overview.workflows.unattended
                onClicked: overview.workflows.unattended = !ticked
            }
            ActionButton {
                objectName: "checkWorkflow"
                enabled: !overview.workflows.busy
                text: qsTr("Check")
                onClicked: overview.workflows.check()
            }
            ActionButton {
                objectName: "startWorkflow"
                enabled: !overview.workflows.busy
                text: qsTr("Start")
                glyph: "play"
                primary: true
                onClicked: overview.workflows.start()
            }
        }
        Callout {
            objectName: "workflowRefusal"
            Layout.fillWidth: true
            text: overview.workflows.refusal
        }
        Divider {
            Layout.fillWidth: true
            Layout.topMargin: 8
        }
        RowList {
            id: list

            objectName: "workflowList"
            Layout.fillWidth: true
            Layout.fillHeight: true
            Layout.leftMargin: -12
            Layout.rightMargin: -12
            spacing: 2
            model: overview.workflows.list
            Accessible.name: qsTr("Workflows")

            delegate: WorkflowRow {
                width: list.width
                onClicked: overview.workflows.show(key)
            }

            EmptyState {
                parent: list
                anchors.centerIn: parent
                anchors.verticalCenterOffset: -40
                visible: list.count === 0
                glyph: "workflow"
                title: qsTr("No workflows yet")
                detail: qsTr("A workflow is a YAML file that joins agents, each with a policy of its own, and your approvals into a graph. Name one above, or drop it here.")
            }
        }
    }
    PathDialog {
        id: dialog

        title: qsTr("Pick a workflow file")
        mode: PathPicker.OpenFile
        onPicked: (path) => overview.workflows.file = path
    }
}
