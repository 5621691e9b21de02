import QtQuick
import QtQuick.Layouts
import Nodgate

Column {
    id: run

    required property string runId
    required property string name
    required property string place
    required property string glyph
    required property string word
    required property int tone
    required property string threat
    required property int threatTone
    required property string heading
    required property int groupSize
    property bool current: false

    signal chosen

    Item {
        width: parent.width
        height: 38
        visible: run.heading !== ""

        Caption {
            x: 18
            y: 18
            text: run.heading
        }
        Caption {
            x: parent.width - width - 18
            y: 18
            text: run.groupSize.toString()
        }
    }
    ListRow {
        objectName: "run:" + run.name
        x: 8
        width: parent.width - 16
        height: run.threat === "" ? 54 : 72
        horizontalPadding: 10
        verticalPadding: 8
        cornerRadius: Theme.radius
        current: run.current
        text: `${run.name}, ${run.word} ${run.threat}`
        onClicked: run.chosen()

        contentItem: ColumnLayout {
            spacing: 2

            PlainText {
                Layout.fillWidth: true
                text: run.name
            }
            RowLayout {
                spacing: 8

                Badge {
                    filled: false
                    glyph: run.glyph
                    word: run.word
                    tone: run.tone
                }
                PlainText {
                    Layout.fillWidth: true
                    text: run.place
                    color: Theme.muted
                    font.pixelSize: Theme.small
                }
            }
            Badge {
                visible: run.threat !== ""
                filled: false
                glyph: "warning"
                word: run.threat
                tone: run.threatTone
            }
        }
    }
}
