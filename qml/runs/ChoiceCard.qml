import QtQuick
import QtQuick.Controls.Basic
import QtQuick.Layouts
import Nodgate

// An unavailable choice can still be picked: starting it gives the daemon's cause and remedy.
AbstractButton {
    id: card

    required property string key
    required property string title
    required property string detail
    required property string note
    required property string glyph
    required property string word
    required property int tone
    required property bool available
    property bool current: false
    // Its description then shows only as a tip, or its problem while it is chosen.
    property bool brief: false

    padding: 10
    hoverEnabled: true
    Accessible.role: Accessible.RadioButton
    Accessible.name: title
    Accessible.description: `${word} ${detail} ${note}`
    Accessible.checked: current

    contentItem: Column {
        spacing: 4

        RowLayout {
            width: card.availableWidth
            spacing: 8

            RadioDot {
                chosen: card.current
            }
            PlainText {
                Layout.fillWidth: true
                text: card.title
                color: card.available ? Theme.text : Theme.muted
            }
            Badge {
                visible: card.word !== ""
                filled: false
                glyph: card.glyph
                word: card.word
                tone: card.tone
            }
        }
        PlainText {
            width: card.availableWidth
            leftPadding: 22
            visible: !card.brief || (card.current && !card.available)
            wrapMode: Text.Wrap
            text: card.available ? card.detail : card.note
            color: Theme.muted
            font.pixelSize: Theme.small
        }
    }
    background: Rectangle {
        radius: Theme.radius
        color: card.current ? Theme.tint(Theme.accent, 0.08) : Theme.raised
        border.width: card.visualFocus ? 2 : 1
        border.color: card.current || card.visualFocus ? Theme.accent
                    : card.hovered ? Theme.strongLine : Theme.line

        LazyTip {
            active: card.brief && card.hovered && !card.current
            text: card.available ? card.detail : card.note
        }
    }
}
