import QtQuick
import Nodgate

// One line of a diff. Long lines wrap: nothing can hide past the right edge.
Rectangle {
    id: half

    // See PatchText::shownLine(); false where this side has no line.
    required property var line
    property bool showsOld: true
    property bool showsNew: true
    readonly property int tone: line ? line.tone : Tone.Neutral
    readonly property int gutter: showsOld && showsNew ? 92 : 48

    implicitHeight: line ? code.implicitHeight : 0
    color: !line ? Theme.panel : tone === Tone.Neutral ? Theme.clear : Theme.tint(Theme.colorOf(tone), 0.1)

    PlainText {
        y: 2
        width: 44
        visible: half.showsOld
        horizontalAlignment: Text.AlignRight
        text: half.line ? half.line.oldNumber : ""
        color: Theme.muted
        font: code.font
        Accessible.ignored: true
    }
    PlainText {
        x: half.gutter - 48
        y: 2
        width: 44
        visible: half.showsNew
        horizontalAlignment: Text.AlignRight
        text: half.line ? half.line.newNumber : ""
        color: Theme.muted
        font: code.font
        Accessible.ignored: true
    }
    PlainText {
        x: half.gutter + 4
        y: 2
        text: half.line ? half.line.sign : ""
        color: Theme.colorOf(half.tone)
        font: code.font
    }
    CodeText {
        id: code

        x: half.gutter + 18
        width: half.width - x - 12
        text: half.line ? half.line.text : ""
        ranges: half.line ? half.line.ranges : []
        inks: [half.tone === Tone.Accent ? Theme.accent : Theme.text, Theme.codeKeyword, Theme.codeText, Theme.warn,
            Theme.muted, Theme.accent]
        mark: Theme.tint(Theme.colorOf(half.tone), 0.24)
        font.family: Theme.mono
        font.pixelSize: Theme.body - 1
        Accessible.role: Accessible.StaticText
        Accessible.name: text
    }
}
