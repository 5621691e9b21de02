pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

RowLayout {
    id: header

    required property PolicyEditor editor
    readonly property PolicyDraft draft: editor.draft

    signal openWanted
    signal importWanted
    signal saveAsWanted

    spacing: 6

    ColumnLayout {
        spacing: 2

        PlainText {
            objectName: "policyTitle"
            Layout.fillWidth: true
            text: header.draft.title
            font.pixelSize: Theme.title
            font.weight: Font.DemiBold
        }
        Row {
            objectName: "policyState"
            spacing: 12

            Badge {
                filled: false
                glyph: header.editor.valid ? "check" : header.editor.fault !== "" ? "warning" : "clock"
                word: header.editor.valid ? qsTr("Valid") : header.editor.fault !== "" ? qsTr("Has a mistake") : qsTr("Checking")
                tone: header.editor.valid ? Tone.Good : header.editor.fault !== "" ? Tone.Bad : Tone.Neutral
            }
            Badge {
                objectName: "unsaved"
                visible: header.draft.modified
                filled: false
                glyph: "pencil"
                word: qsTr("Not saved")
                tone: Tone.Warn
            }
        }
    }
    ActionButton {
        objectName: "undoPolicy"
        enabled: header.draft.canUndo
        text: qsTr("Undo")
        glyph: "rewind"
        compact: true
        flat: true
        onClicked: header.draft.undo()
    }
    ActionButton {
        objectName: "openPolicy"
        text: qsTr("Open")
        onClicked: header.openWanted()
    }
    ActionButton {
        objectName: "savePolicy"
        enabled: header.draft.modified || header.draft.file === ""
        text: qsTr("Save")
        onClicked: header.draft.save()
    }
    ActionButton {
        objectName: "policyMenu"
        text: qsTr("More")
        glyph: "more"
        compact: true
        onClicked: menu.open()

        PopMenu {
            id: menu

            x: parent.width - width

            MenuEntry {
                objectName: "savePolicyAs"
                text: qsTr("Save as…")
                glyph: "export"
                onTriggered: header.saveAsWanted()
            }
            MenuEntry {
                objectName: "importPolicy"
                text: qsTr("Import from OpenShell…")
                glyph: "folder"
                onTriggered: header.importWanted()
            }
            Repeater {
                model: ["strict", "balanced", "open"]

                MenuEntry {
                    required property string modelData

                    objectName: "newPolicy:" + modelData
                    text: qsTr("New, from %1").arg(modelData)
                    glyph: "plus"
                    onTriggered: header.editor.startFrom(modelData)
                }
            }
        }
    }
}
