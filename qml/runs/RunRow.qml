pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

// Placed by hand: a layout for each row would be most of the time that the window takes to open.
Item {
    id: run

    required property string runId
    required property string name
    required property string subject
    required property string route
    required property string summary
    required property string usage
    required property string glyph
    required property string word
    required property int tone
    required property string threat
    required property int threatTone
    required property string heading
    required property int group
    required property int groupSize
    required property bool folded
    required property string age
    property bool current: false
    property bool focused: false

    signal chosen
    signal toggled
    signal menuWanted

    height: row.y + (folded ? 0 : row.height)

    Repeater {
        model: run.heading === "" ? 0 : 1

        ListRow {
            objectName: "group:" + run.heading
            x: 8
            y: 8
            width: run.width - 16
            height: 24
            enabled: run.group > 0
            cornerRadius: Theme.radius
            text: (run.folded ? qsTr("Show %1") : qsTr("Fold %1 away")).arg(run.heading)
            onClicked: run.toggled()

            Row {
                x: 10
                anchors.verticalCenter: parent.verticalCenter
                spacing: 6

                Caption {
                    text: run.heading
                    color: run.group === 0 ? Theme.warn : Theme.muted
                }
                Caption {
                    text: run.groupSize.toString()
                    font.weight: Font.Normal
                }
            }
            Icon {
                x: parent.width - 22
                y: 6
                width: 12
                height: 12
                visible: run.group > 0
                rotation: run.folded ? 0 : 90
                name: "chevron"
                color: Theme.muted
            }
        }
    }
    ListRow {
        id: row

        readonly property real room: width - 42
        // In a narrow list the task takes a line of its own, where too little of it would show.
        readonly property bool stacked: (what.implicitWidth > 90 ? 80 : 30) + where.implicitWidth > room

        objectName: "run:" + run.name
        x: 8
        y: run.heading === "" ? 0 : 34
        width: parent.width - 16
        height: stateWord.y + 22 + (run.threat === "" ? 0 : 17)
        visible: !run.folded
        cornerRadius: Theme.radius
        focusPolicy: Qt.NoFocus
        current: run.current
        ringed: run.focused
        tip: run.summary
        text: `${run.name}, ${run.word} ${run.threat}`
        Accessible.description: `${run.summary} ${run.usage}`
        onClicked: run.chosen()

        Icon {
            x: 10
            y: 9
            width: 14
            height: 14
            name: run.glyph
            color: Theme.colorOf(run.tone)
        }
        TapHandler {
            acceptedButtons: Qt.RightButton
            onTapped: run.menuWanted()
        }
        PlainText {
            x: 32
            y: 7
            width: ageText.x - x - 6
            text: run.name
            font.weight: Font.Medium
        }
        PlainText {
            id: ageText

            x: row.width - width - 10
            y: 9
            text: run.age
            color: Theme.muted
            font.pixelSize: Theme.small
        }
        PlainText {
            id: what

            x: 32
            y: 26
            width: Math.min(Math.ceil(implicitWidth), row.room - (row.stacked ? 0 : where.implicitWidth))
            text: run.subject
            color: Theme.muted
            font.pixelSize: Theme.small
        }
        PlainText {
            id: where

            x: row.stacked ? 29 : what.x + what.width
            y: row.stacked ? 42 : 26
            width: row.width - x - 8
            text: " → " + run.route
            color: Theme.muted
            font.pixelSize: Theme.small
        }
        PlainText {
            id: stateWord

            x: 32
            y: where.y + 16
            text: run.word
            color: run.group === 0 || run.tone === Tone.Bad ? Theme.colorOf(run.tone) : Theme.muted
            font.pixelSize: Theme.small
            font.weight: Font.Medium
        }
        PlainText {
            x: stateWord.x + stateWord.width
            y: stateWord.y
            width: row.width - x - 8
            text: run.usage === "" ? "" : " · " + run.usage
            color: Theme.muted
            font.pixelSize: Theme.small
        }
        PlainText {
            x: 32
            y: row.height - 22
            visible: text !== ""
            text: run.threat
            color: Theme.colorOf(run.threatTone)
            font.pixelSize: Theme.small
            font.weight: Font.DemiBold
        }
    }
}
