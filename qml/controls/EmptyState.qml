import QtQuick
import Nodgate

Column {
    id: empty

    property string glyph
    property string title
    property string detail

    width: Math.min(parent.width - 48, 300)
    spacing: 8

    Icon {
        anchors.horizontalCenter: parent.horizontalCenter
        width: 30
        height: 30
        name: empty.glyph
        color: Theme.strongLine
    }
    PlainText {
        width: parent.width
        horizontalAlignment: Text.AlignHCenter
        text: empty.title
    }
    PlainText {
        width: parent.width
        horizontalAlignment: Text.AlignHCenter
        wrapMode: Text.Wrap
        text: empty.detail
        color: Theme.muted
        font.pixelSize: Theme.body - 1
        lineHeight: 1.2
    }
}
