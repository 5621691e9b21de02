pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

ColumnLayout {
    id: header

    required property Workbench app
    required property bool narrow
    readonly property Workflows workflows: app.workflows

    spacing: 6

    Connections {
        function onRequested(id: string): void {
            if (id === "workflow.export")
                saveDialog.openAt(header.workflows.suggestedPath(`nodgate-${header.workflows.workflowId}.zip`));
        }

        target: header.app.commands
    }
    RowLayout {
        spacing: 6

        GlyphButton {
            objectName: "allWorkflows"
            Layout.leftMargin: -8
            Layout.rightMargin: -4
            text: qsTr("All workflows")
            glyph: "back"
            onClicked: header.workflows.close()
        }
        PlainText {
            objectName: "workflowName"
            Layout.fillWidth: true
            Layout.maximumWidth: Math.ceil(implicitWidth)
            text: header.workflows.name
            font.pixelSize: Theme.title - 2
            font.weight: Font.DemiBold
        }
        Badge {
            objectName: "workflowState"
            Layout.leftMargin: 4
            glyph: header.workflows.state.glyph
            word: header.workflows.state.word
            tone: header.workflows.state.tone
        }
        Item {
            Layout.fillWidth: true
        }
        WorkflowActions {
            app: header.app
            narrow: header.narrow
        }
    }
    // One line whatever it says, so that the graph below never moves.
    Item {
        Layout.fillWidth: true
        implicitHeight: 16

        PlainText {
            objectName: "tally"
            width: facts.x
            rightPadding: 10
            text: header.workflows.state.text
            font.pixelSize: Theme.body - 1
        }
        Row {
            id: facts

            x: parent.width - width + 10
            spacing: 4

            Repeater {
                model: header.workflows.facts

                FactChip {
                    visible: !header.narrow || glyph === "clock" || header.workflows.preview
                    widest: header.width / 3
                }
            }
        }
    }
    ShareBar {
        Layout.fillWidth: true
        Layout.topMargin: 2
        visible: !header.workflows.preview
        shares: header.workflows.shares
    }
    Callout {
        objectName: "workflowError"
        Layout.fillWidth: true
        tone: header.workflows.state.tone === Tone.Bad ? Tone.Bad : Tone.Warn
        text: header.workflows.error
    }
    Callout {
        objectName: "workflowRefusal"
        Layout.fillWidth: true
        text: header.workflows.refusal
    }
    RemovalQuestion {
        Layout.fillWidth: true
        removal: header.workflows.removal
    }

    PathDialog {
        id: saveDialog

        title: qsTr("Export the evidence")
        mode: PathPicker.SaveFile
        onPicked: (path) => header.app.evidence.exportRun(header.workflows.workflowId, path, true)
    }
}
