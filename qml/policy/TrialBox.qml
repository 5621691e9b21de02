import QtQuick
import QtQuick.Layouts
import Nodgate

// Tries an action against the draft. Nothing is sent or run.
ColumnLayout {
    id: box

    required property PolicyEditor editor
    readonly property PolicyTrial trial: editor.trial
    readonly property var result: trial.result

    objectName: "trial"
    spacing: 7

    RowLayout {
        Caption {
            Layout.fillWidth: true
            text: qsTr("Try an action")
        }
        Segments {
            keys: ["http", "command", "edit", "tool", "sql", "json"]
            labels: [qsTr("Request"), qsTr("Command"), qsTr("Edit"), qsTr("Tool"), qsTr("SQL"), qsTr("JSON")]
            chosen: box.trial.kind
            title: qsTr("Kind of action")
            onPicked: (key) => box.trial.kind = key
        }
    }
    LineInput {
        objectName: "trialInput"
        Layout.fillWidth: true
        text: box.trial.input
        placeholderText: box.trial.hint
        font.family: Theme.mono
        font.pixelSize: Theme.body - 1
        Accessible.name: qsTr("Action to try")
        onTextEdited: box.trial.input = text
    }
    RowLayout {
        objectName: "trialResult"
        Layout.minimumHeight: 32
        spacing: 8

        Badge {
            visible: word !== ""
            glyph: box.result.glyph ?? ""
            word: box.result.word ?? ""
            tone: box.result.tone ?? Tone.Neutral
        }
        ColumnLayout {
            spacing: 1

            PlainText {
                Layout.fillWidth: true
                visible: text !== ""
                text: box.result.rule ?? ""
                font.family: Theme.mono
                font.pixelSize: Theme.body - 1
            }
            PlainText {
                Layout.fillWidth: true
                wrapMode: Text.Wrap
                maximumLineCount: 3
                text: box.result.reason ?? (box.editor.fault !== "" ? qsTr("Mend the policy to try an action.")
                                                                    : qsTr("Nothing is sent or run."))
                color: Theme.muted
                font.pixelSize: Theme.small
            }
        }
        ActionButton {
            objectName: "showRule"
            visible: box.editor.isOwnRule(box.result.rule ?? "")
            text: qsTr("Show")
            flat: true
            ink: Theme.accent
            onClicked: box.editor.showRule(box.result.rule)
        }
    }
    Scroller {
        Layout.fillWidth: true
        Layout.preferredHeight: Math.min(contentHeight, 60)
        visible: findings.remarks.length > 0
        contentHeight: findings.height

        RemarkList {
            id: findings

            objectName: "trialFindings"
            width: parent.width
            remarks: box.result.findings ?? []
        }
    }
}
