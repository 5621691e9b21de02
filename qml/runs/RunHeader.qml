import QtQuick
import QtQuick.Layouts
import Nodgate

ColumnLayout {
    id: header

    required property CurrentRun run
    required property bool online
    required property bool narrow

    spacing: 8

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
        // A layout of Qt 6.4 misses widths that change while it is being resized.
        Row {
            spacing: 6

            ActionButton {
                objectName: "pauseRun"
                visible: header.run.live
                enabled: header.online
                compact: header.narrow
                text: header.run.paused ? qsTr("Resume") : qsTr("Pause")
                glyph: header.run.paused ? "play" : "pause"
                onClicked: header.run.togglePause()
            }
            ActionButton {
                objectName: "stopRun"
                visible: header.run.live
                enabled: header.online
                compact: header.narrow
                text: qsTr("Stop")
                glyph: "stop"
                ink: Theme.bad
                onClicked: header.run.stop()
            }
            ActionButton {
                objectName: "exportRun"
                enabled: header.online
                compact: header.narrow && header.run.live
                text: qsTr("Export")
                glyph: "export"
                onClicked: saveDialog.openAt(header.run.suggestedBundle)
            }
        }
    }
    RowLayout {
        spacing: 8

        RunFact {
            Layout.fillWidth: true
            Layout.maximumWidth: Math.ceil(implicitWidth)
            glyph: "file"
            text: header.run.task
            tip: qsTr("%1\n\nIn %2").arg(header.run.task).arg(header.run.repo)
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
    Flow {
        objectName: "controls"
        Layout.fillWidth: true
        Layout.topMargin: 2
        spacing: 6

        Repeater {
            model: header.run.controls

            ControlBadge {}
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

    PathDialog {
        id: saveDialog

        title: qsTr("Export the evidence")
        mode: PathPicker.SaveFile
        onPicked: (path) => header.run.exportTo(path)
    }
}
