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
    required property bool live
    property bool current: false
    property bool focused: false

    signal chosen
    signal toggled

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

        objectName: "run:" + run.name
        x: 8
        y: run.heading === "" ? 0 : 34
        width: parent.width - 16
        // A live run's figures come later, and must not move the rows under the pointer.
        height: 48 + (run.live || run.usage !== "" ? 16 : 0) + (run.threat === "" ? 0 : 17)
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
        PlainText {
            x: 32
            y: 7
            width: stateWord.x - x - 8
            text: run.name
            font.weight: Font.Medium
        }
        PlainText {
            id: stateWord

            x: row.width - width - 10
            y: 9
            text: run.word
            color: run.group === 0 || run.tone === Tone.Bad ? Theme.colorOf(run.tone) : Theme.muted
            font.pixelSize: Theme.small
        }
        PlainText {
            id: what

            x: 32
            y: 26
            width: Math.min(Math.ceil(implicitWidth), Math.max(40, row.width - 42 - where.implicitWidth))
            text: run.subject
            color: Theme.muted
            font.pixelSize: Theme.small
        }
        PlainText {
            id: where

            x: what.x + what.width
            y: 26
            width: row.width - x - 8
            text: " → " + run.route
            color: Theme.muted
            font.pixelSize: Theme.small
        }
        PlainText {
            x: 32
            y: 42
            width: row.width - 40
            visible: text !== ""
            text: run.usage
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
