import QtQuick
import QtQuick.Layouts
import Nodgate

// An error, a warning or an outcome. Children become its buttons.
Rectangle {
    id: callout

    property string text
    property int tone: Tone.Bad
    default property alias actions: actionRow.data

    visible: text !== ""
    implicitHeight: row.implicitHeight + 18
    radius: Theme.radius
    color: Qt.tint(Theme.canvas, Theme.tint(Theme.colorOf(tone), 0.1))
    border.color: Theme.tint(Theme.colorOf(tone), 0.45)
    Accessible.role: Accessible.AlertMessage
    Accessible.name: text

    RowLayout {
        id: row

        x: 12
        y: 9
        width: parent.width - 24
        spacing: 10

        Icon {
            name: callout.tone === Tone.Good ? "check" : callout.tone === Tone.Accent ? "clock" : "warning"
            color: Theme.colorOf(callout.tone)
        }
        Scroller {
            Layout.fillWidth: true
            Layout.preferredHeight: Math.min(contentHeight, 110)
            contentHeight: message.height
            interactive: contentHeight > height

            SelectableText {
                id: message

                width: parent.width
                text: callout.text
                font.pixelSize: Theme.body - 1
            }
        }
        Row {
            id: actionRow

            spacing: 6
        }
    }
}
