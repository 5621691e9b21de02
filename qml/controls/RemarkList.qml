pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

// A file's flags or a card's findings: each a badge and a sentence, which is never cut short.
Column {
    id: list

    // Of {glyph, word, tone, text}.
    required property var remarks

    spacing: 4

    Repeater {
        model: list.remarks

        Flow {
            id: remark

            required property var modelData

            width: list.width
            spacing: 6

            Badge {
                filled: false
                glyph: remark.modelData.glyph
                word: remark.modelData.word
                tone: remark.modelData.tone
            }
            PlainText {
                width: Math.min(Math.ceil(natural.advanceWidth) + 2, list.width)
                topPadding: 1
                wrapMode: Text.Wrap
                text: remark.modelData.text
                font.pixelSize: Theme.small
            }
            TextMetrics {
                id: natural

                text: remark.modelData.text
                font.pixelSize: Theme.small
            }
        }
    }
}
