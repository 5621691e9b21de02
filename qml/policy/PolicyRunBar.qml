pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Controls.Basic
import QtQuick.Layouts
import Nodgate

// What the draft can do with one run.
RowLayout {
    id: bar

    required property PolicyEditor editor
    readonly property bool ready: editor.runName !== "" && !editor.busy

    spacing: 6

    Caption {
        text: qsTr("Run")
    }
    ActionButton {
        objectName: "chooseRun"
        text: label.elidedText
        glyph: "terminal"
        Accessible.name: qsTr("Run: %1").arg(label.text)
        onClicked: {
            runs.model = bar.editor.runChoices();
            chooser.open();
        }

        TextMetrics {
            id: label

            text: bar.editor.runName || qsTr("Choose")
            elide: Text.ElideRight
            elideWidth: Math.max(60, bar.width - 380)
            font.pixelSize: Theme.body
        }
        Popup {
            id: chooser

            y: -height - 4
            width: 300
            height: Math.min(runs.count * 30, 300) + 10
            margins: 8
            padding: 5
            focus: true

            background: Surface {}

            RowList {
                id: runs

                anchors.fill: parent
                focus: true
                currentIndex: 0
                Accessible.name: qsTr("Runs")

                delegate: MenuEntry {
                    required property var modelData

                    objectName: "policyRun:" + modelData.name
                    width: runs.width
                    text: modelData.name
                    keys: modelData.word
                    glyph: "terminal"
                    highlighted: hovered || ListView.isCurrentItem
                    Keys.onReturnPressed: clicked()
                    onClicked: {
                        bar.editor.chooseRun(modelData.id);
                        chooser.close();
                    }
                }
            }
        }
    }
    ProgressLine {
        Layout.fillWidth: true
        visible: bar.editor.busy
    }
    Item {
        Layout.fillWidth: true
        visible: !bar.editor.busy
    }
    ActionButton {
        objectName: "cancelPolicyWork"
        visible: bar.editor.busy
        text: qsTr("Cancel")
        glyph: "cross"
        compact: true
        flat: true
        onClicked: bar.editor.cancel()
    }
    ActionButton {
        objectName: "runPolicyMenu"
        enabled: bar.ready
        text: qsTr("From this run")
        glyph: "more"
        compact: true
        onClicked: menu.open()

        PopMenu {
            id: menu

            y: -height - 4

            MenuEntry {
                objectName: "openRunPolicy"
                text: qsTr("Open its policy")
                glyph: "file"
                onTriggered: bar.editor.openRunPolicy()
            }
            MenuEntry {
                objectName: "suggestPolicy"
                text: qsTr("Suggest the least that it needed")
                glyph: "shield_check"
                onTriggered: bar.editor.suggest()
            }
        }
    }
    ActionButton {
        objectName: "replayPolicy"
        enabled: bar.ready && bar.editor.valid
        text: qsTr("Replay")
        glyph: "rewind"
        onClicked: bar.editor.replay()
    }
    ActionButton {
        objectName: "applyPolicy"
        enabled: bar.ready && bar.editor.valid && bar.editor.runLive
        text: qsTr("Apply to run")
        primary: true
        onClicked: bar.editor.apply()
    }
}
