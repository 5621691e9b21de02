pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

ColumnLayout {
    id: header

    required property Workbench app
    required property bool narrow
    readonly property CurrentRun run: app.run

    spacing: 6

    Connections {
        function onRequested(id: string): void {
            if (id === "run.export")
                saveDialog.openAt(header.run.suggestedBundle);
            else if (id === "run.template")
                namer.open();
            else if (id === "run.task")
                taskPopup.open("runs/TaskSheet.qml");
        }

        target: header.app.commands
    }
    RowLayout {
        spacing: 6

        PlainText {
            objectName: "runName"
            Layout.fillWidth: true
            Layout.maximumWidth: Math.ceil(implicitWidth)
            text: header.run.name
            font.pixelSize: Theme.title - 2
            font.weight: Font.DemiBold
        }
        Badge {
            objectName: "runState"
            Layout.leftMargin: 4
            glyph: header.run.glyph
            word: header.run.word
            tone: header.run.tone
        }
        Item {
            Layout.fillWidth: true
        }
        RunActions {
            app: header.app
            narrow: header.narrow
        }
    }
    Item {
        Layout.fillWidth: true
        implicitHeight: chain.height

        RowLayout {
            id: chain

            width: parent.width - (header.narrow ? 0 : meters.width)
            spacing: 8

            RunFact {
                Layout.fillWidth: true
                Layout.maximumWidth: Math.ceil(implicitWidth)
                glyph: "file"
                text: header.run.task
                tip: qsTr("%1\n\nIn %2. A click shows the whole task.").arg(header.run.task.slice(0, 300)).arg(header.run.repo)

                TapHandler {
                    onTapped: header.app.commands.run("run.task")
                }
            }
            RunFact {
                Layout.fillWidth: false
                follows: true
                glyph: "box"
                text: header.run.runtime
                tip: qsTr("Runtime")
            }
            RunFact {
                Layout.fillWidth: false
                Layout.maximumWidth: header.width * 0.4
                follows: true
                glyph: "sliders"
                text: header.run.permissions
                tip: qsTr("Permissions")
            }
            Item {
                Layout.fillWidth: true
            }
        }
        LazyPopup {
            id: taskPopup

            anchors.fill: parent
            app: header.app
        }
        // In this row, so that their coming and going never resizes the terminal.
        Row {
            id: meters

            objectName: "meters"
            anchors.right: parent.right
            visible: !header.narrow

            Repeater {
                model: header.app.meters

                FactChip {
                    widest: header.width
                }
            }
        }
    }
    Flow {
        objectName: "facts"
        Layout.fillWidth: true
        visible: header.run.facts.count > 0
        spacing: 4

        Repeater {
            model: header.run.facts

            FactChip {
                widest: header.width
            }
        }
    }
    ControlSummary {
        Layout.fillWidth: true
        Layout.leftMargin: -6
        Layout.topMargin: -2
        run: header.run
    }
    Callout {
        objectName: "linkLost"
        Layout.fillWidth: true
        tone: Tone.Warn
        text: header.run.linkLoss
    }
    Callout {
        objectName: "auditMode"
        Layout.fillWidth: true
        tone: Tone.Warn
        text: header.run.audited ? qsTr("Audit mode: what the policy would stop is recorded and let through.") : ""
    }
    Callout {
        objectName: "threat"
        Layout.fillWidth: true
        tone: header.run.threatTone
        text: header.run.threat

        ActionButton {
            objectName: "lowerThreat"
            visible: header.run.live
            enabled: header.app.connection.online
            text: qsTr("Lower to normal")
            onClicked: header.run.lowerThreat()
        }
    }
    Callout {
        objectName: "runWarnings"
        Layout.fillWidth: true
        tone: Tone.Warn
        text: header.run.warnings
    }
    Callout {
        objectName: "runError"
        Layout.fillWidth: true
        text: header.run.error
    }
    RemovalQuestion {
        Layout.fillWidth: true
        removal: header.run.removal
    }

    TemplateNamer {
        id: namer

        onNamed: (name) => header.app.saveRunAsTemplate(name)
    }
    PathDialog {
        id: saveDialog

        title: qsTr("Export the evidence")
        mode: PathPicker.SaveFile
        onPicked: (path) => header.app.evidence.exportRun(header.run.runId, path)
    }
}
