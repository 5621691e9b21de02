import QtQuick
import Nodgate

// A state: an icon and a word in the colour of its tone.
Rectangle {
    id: badge

    property string glyph
    property string word
    property int tone: Tone.Neutral
    property bool filled: true

    implicitWidth: row.implicitWidth + (filled ? 16 : 0)
    implicitHeight: filled ? 22 : 16
    radius: height / 2
    color: filled ? Theme.tint(Theme.colorOf(tone), 0.12) : Theme.clear
    Accessible.role: Accessible.StaticText
    Accessible.name: word

    Row {
        id: row

        x: badge.filled ? 8 : 0
        anchors.verticalCenter: parent.verticalCenter
        spacing: 5

        Icon {
            anchors.verticalCenter: parent.verticalCenter
            visible: badge.glyph !== ""
            width: 13
            height: 13
            name: badge.glyph
            color: Theme.colorOf(badge.tone)
        }
        PlainText {
            anchors.verticalCenter: parent.verticalCenter
            text: badge.word
            color: Theme.colorOf(badge.tone)
            font.pixelSize: Theme.small
            font.weight: Font.Medium
            Accessible.ignored: true
        }
    }
}
