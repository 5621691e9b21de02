pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

Item {
    id: page

    required property Workbench app
    readonly property PolicyEditor editor: app.policy
    readonly property PolicyDraft draft: editor.draft
    // With room, the YAML stands beside the form.
    readonly property bool paired: width >= 760 && editor.tab === PolicyEditor.FormTab

    objectName: "policyPage"
    Component.onCompleted: editor.wake()

    Shortcut {
        sequence: "Ctrl+S"
        enabled: page.visible
        onActivated: page.draft.save()
    }
    Connections {
        function onFileWanted(): void {
            saving.openAt(page.draft.suggestedFile);
        }

        target: page.draft
    }
    Connections {
        function onRevealed(line: int, row: int): void {
            revealing.line = line;
            revealing.row = row;
            revealing.restart();
        }

        target: page.editor
    }
    // A page that was just made has no size yet.
    Timer {
        id: revealing

        property int line
        property int row

        interval: 1
        onTriggered: {
            yaml.reveal(line);
            form.reveal(row);
        }
    }
    ColumnLayout {
        anchors.fill: parent
        spacing: 0

        PolicyHeader {
            Layout.margins: 16
            Layout.topMargin: 12
            Layout.bottomMargin: 4
            editor: page.editor
            onOpenWanted: opening.openAt(page.draft.suggestedFile)
            onImportWanted: importing.openAt(page.draft.suggestedFile)
            onSaveAsWanted: saving.openAt(page.draft.suggestedFile)
        }
        Row {
            Layout.leftMargin: 6

            Repeater {
                model: [qsTr("Form"), qsTr("YAML"), qsTr("Effective"), qsTr("Replay")]

                PageTab {
                    required property int index
                    required property string modelData

                    objectName: "policyTab:" + index
                    visible: index !== PolicyEditor.ReplayTab || page.editor.replaySummary !== ""
                    text: modelData
                    current: page.editor.tab === index
                    onClicked: page.editor.tab = index
                }
            }
        }
        Divider {
            Layout.fillWidth: true
        }
        Item {
            Layout.fillWidth: true
            Layout.fillHeight: true

            PolicyFormView {
                id: form

                visible: page.editor.tab === PolicyEditor.FormTab
                width: page.paired ? Math.min(Math.max(430, parent.width / 2), 760) : parent.width
                height: parent.height
                form: page.editor.form
            }
            YamlPane {
                id: yaml

                objectName: "policyYaml"
                visible: page.paired || page.editor.tab === PolicyEditor.YamlTab
                anchors.fill: parent
                anchors.leftMargin: page.paired ? form.width : 0
                title: qsTr("The policy as YAML")
                source: page.draft.text
                markedLine: page.editor.markedLine
                faultLine: page.editor.faultLine
                fault: page.editor.fault
                onEdited: (text) => page.draft.text = text
            }
            YamlPane {
                objectName: "effectivePolicy"
                visible: page.editor.tab === PolicyEditor.EffectiveTab
                anchors.fill: parent
                title: qsTr("The effective policy")
                source: !visible ? "" : page.editor.effective || qsTr("# Mend the policy to see what it amounts to.")
                readOnly: true
            }
            PolicyReplayView {
                visible: page.editor.tab === PolicyEditor.ReplayTab
                anchors.fill: parent
                editor: page.editor
            }
        }
        Divider {
            Layout.fillWidth: true
        }
        ColumnLayout {
            Layout.margins: 16
            Layout.topMargin: 10
            Layout.bottomMargin: 6
            spacing: 8

            Callout {
                objectName: "policyQuestion"
                Layout.fillWidth: true
                text: page.draft.question
                tone: Tone.Warn

                ActionButton {
                    objectName: "keepDraft"
                    text: qsTr("Cancel")
                    onClicked: page.draft.keep()
                }
                ActionButton {
                    objectName: "confirmDraft"
                    text: page.draft.answer
                    ink: Theme.bad
                    onClicked: page.draft.confirm()
                }
            }
            Callout {
                objectName: "policyMessage"
                Layout.fillWidth: true
                text: page.draft.question === "" ? page.editor.message : ""
                tone: page.editor.tone

                ActionButton {
                    text: qsTr("Dismiss")
                    glyph: "cross"
                    compact: true
                    flat: true
                    onClicked: page.editor.dismiss()
                }
            }
            Callout {
                objectName: "policyFault"
                Layout.fillWidth: true
                text: page.editor.faultLine > 0 ? page.editor.fault.split("\n")[0] : page.editor.fault || page.editor.warnings
                tone: page.editor.fault !== "" ? Tone.Bad : Tone.Warn

                ActionButton {
                    objectName: "showFault"
                    visible: page.editor.faultLine > 0
                    height: 26
                    text: qsTr("Show")
                    onClicked: page.editor.showFault()
                }
            }
            TrialBox {
                editor: page.editor
            }
        }
        Divider {
            Layout.fillWidth: true
        }
        PolicyRunBar {
            Layout.margins: 16
            Layout.topMargin: 8
            Layout.bottomMargin: 8
            visible: page.app.runs.count > 0 || page.editor.runName !== "" || page.editor.busy
            editor: page.editor
        }
    }
    PathDialog {
        id: opening

        title: qsTr("Open a policy")
        mode: PathPicker.OpenFile
        onPicked: (path) => page.editor.open(path)
    }
    PathDialog {
        id: importing

        title: qsTr("Import an OpenShell policy")
        mode: PathPicker.OpenFile
        onPicked: (path) => page.editor.importOpenShell(path)
    }
    PathDialog {
        id: saving

        title: qsTr("Save the policy")
        mode: PathPicker.SaveFile
        onPicked: (path) => page.draft.saveAs(path)
    }
}
