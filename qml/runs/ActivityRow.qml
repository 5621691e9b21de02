import QtQuick
import QtQuick.Layouts
import Nodgate

ListRow {
    id: step

    required property int receipt
    required property string time
    required property string summary
    required property string grounds
    required property string outcome
    required property bool failed
    required property string glyph
    required property string word
    required property int tone

    objectName: "step:" + word
    // A fixed height, so that a result which arrives later moves nothing.
    height: 52
    verticalPadding: 8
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
                text: step.summary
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
    }

    Divider {
        anchors.bottom: parent.bottom
        width: parent.width
        opacity: 0.5
    }
}
