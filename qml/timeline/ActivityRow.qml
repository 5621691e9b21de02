import QtQuick
import QtQuick.Layouts
import Nodgate

ListRow {
    id: step

    required property int index
    required property string time
    required property string summary
    required property string grounds
    required property string outcome
    required property bool failed
    required property string glyph
    required property string word
    required property int tone
    required property bool isCode
    required property bool hasRule
    required property Timeline timeline

    objectName: "step:" + word
    // A fixed height, so that a result which arrives later moves nothing.
    height: 46
    verticalPadding: 5
    focusPolicy: Qt.NoFocus
    text: `${time} ${word} ${summary} ${outcome}`

    contentItem: RowLayout {
        spacing: 12

        PlainText {
            text: step.time
            color: Theme.muted
            font.family: Theme.mono
            font.pixelSize: Theme.small
        }
        Item {
            Layout.preferredWidth: 100
            implicitHeight: 22

            Badge {
                glyph: step.glyph
                word: step.word
                tone: step.tone
            }
        }
        ColumnLayout {
            spacing: 2

            PlainText {
                Layout.fillWidth: true
                text: step.isCode ? "$ " + step.summary : step.summary
                font.family: step.isCode ? Theme.mono : step.font.family
                font.pixelSize: step.isCode ? Theme.body - 1 : Theme.body
            }
            RowLayout {
                visible: step.outcome !== "" || step.grounds !== ""
                spacing: 10

                PlainText {
                    Layout.maximumWidth: step.width - 220
                    visible: text !== ""
                    text: step.outcome
                    color: step.failed ? Theme.bad : Theme.text
                    font.pixelSize: Theme.small
                }
                PlainText {
                    Layout.fillWidth: true
                    text: step.grounds
                    color: Theme.muted
                    font.pixelSize: Theme.small
                }
            }
        }
        Row {
            ActionButton {
                objectName: "showMoment"
                visible: step.hovered || step.current
                text: qsTr("Show this moment in the terminal (T)")
                glyph: "terminal"
                compact: true
                flat: true
                focusPolicy: Qt.NoFocus
                onClicked: step.timeline.openTerminal(step.index)
            }
            ActionButton {
                objectName: "makeRule"
                visible: step.hasRule
                text: qsTr("Make a rule that allows this (R)")
                glyph: "sliders"
                compact: true
                flat: true
                focusPolicy: Qt.NoFocus
                onClicked: step.timeline.proposeRule(step.index)
            }
        }
    }

    Divider {
        anchors.bottom: parent.bottom
        width: parent.width
        opacity: 0.5
    }
}
