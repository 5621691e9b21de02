pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

// The run's controls by level. A click says what each covers.
ListRow {
    id: summary

    required property CurrentRun run

    objectName: "controls"
    implicitHeight: levels.height + 8
    cornerRadius: Theme.radius
    text: qsTr("What is enforced in this run")
    onClicked: details.open()

    Flow {
        id: levels

        x: 6
        y: 4
        width: summary.width - 12
        spacing: 4

        Repeater {
            model: summary.run.levels

            Row {
                id: level

                required property string title
                required property string glyph
                required property string word
                required property int tone

                objectName: "level:" + word
                rightPadding: 10
                spacing: 6

                Badge {
                    id: badge

                    filled: false
                    glyph: level.glyph
                    word: level.word
                    tone: level.tone
                }
                PlainText {
                    y: 1
                    width: Math.min(Math.ceil(implicitWidth), levels.width - badge.width - 16)
                    text: level.title
                    color: Theme.muted
                    font.pixelSize: Theme.small
                }
            }
        }
    }

    Sheet {
        id: details

        x: 0
        y: summary.height + 4
        padding: 4

        Column {
            objectName: "controlDetails"
            width: details.availableWidth

            Repeater {
                model: details.visible ? summary.run.controls : null

                CheckRow {
                    width: details.availableWidth
                }
            }
        }
    }
}
