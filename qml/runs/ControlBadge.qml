import QtQuick
import Nodgate

Rectangle {
    id: control

    required property string title
    required property string detail
    required property string glyph
    required property string word
    required property int tone

    width: row.width + 16
    height: 24
    radius: Theme.radius - 2
    color: Theme.clear
    border.color: Theme.line
    Accessible.role: Accessible.StaticText
    Accessible.name: qsTr("%1: %2").arg(title).arg(word)
    Accessible.description: detail

    Row {
        id: row

        anchors.centerIn: parent
        spacing: 6

        PlainText {
            anchors.verticalCenter: parent.verticalCenter
            text: control.title
            color: Theme.muted
            font.pixelSize: Theme.small
        }
        Badge {
            filled: false
            glyph: control.glyph
            word: control.word
            tone: control.tone
        }
    }
    HoverHandler {
        id: hover
    }
    Tip {
        visible: hover.hovered && text !== ""
        text: control.detail
    }
}
