import QtQuick
import Nodgate

// Long lines wrap: nothing can hide past the right edge.
Rectangle {
    id: row

    required property string line
    required property string oldNumber
    required property string newNumber
    required property string sign
    required property int tone
    required property bool isFile
    required property bool isCode
    required property var flags

    height: content.height + (flags.length > 0 ? remarks.height + 8 : 0)
    color: isFile ? Theme.line : tone === Tone.Neutral ? Theme.clear : Theme.tint(Theme.colorOf(tone), 0.11)

    PlainText {
        y: 2
        width: 44
        horizontalAlignment: Text.AlignRight
        text: row.oldNumber
        color: Theme.muted
        font: content.font
    }
    PlainText {
        x: 44
        y: 2
        width: 44
        horizontalAlignment: Text.AlignRight
        text: row.newNumber
        color: Theme.muted
        font: content.font
    }
    PlainText {
        x: 100
        y: 2
        text: row.sign
        color: Theme.colorOf(row.tone)
        font: content.font
    }
    PlainText {
        id: content

        x: row.isFile ? 16 : 116
        width: parent.width - x - 14
        topPadding: row.isFile ? 8 : 2
        bottomPadding: topPadding
        wrapMode: Text.WrapAnywhere
        text: row.line
        color: row.isFile || row.isCode ? Theme.text : Theme.colorOf(row.tone)
        font.family: Theme.mono
        font.pixelSize: Theme.body - 1
        font.bold: row.isFile
    }
    RemarkList {
        id: remarks

        x: 16
        y: content.height
        width: parent.width - 30
        remarks: row.flags
    }
}
