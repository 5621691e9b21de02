import QtQuick
import Nodgate

// Something that sets a run apart, such as its image or a published port.
Row {
    id: chip

    required property string glyph
    required property string title
    required property string detail
    required property int tone
    required property real widest

    rightPadding: 10
    spacing: 6

    Icon {
        anchors.verticalCenter: parent.verticalCenter
        width: 14
        height: 14
        name: chip.glyph
        color: Theme.colorOf(chip.tone)
    }
    PlainText {
        width: Math.min(Math.ceil(implicitWidth), chip.widest - 30)
        text: chip.title
        color: Theme.colorOf(chip.tone)
        font.pixelSize: Theme.body - 1

        HoverHandler {
            id: hover
        }
        LazyTip {
            active: hover.hovered
            text: chip.detail
        }
    }
}
