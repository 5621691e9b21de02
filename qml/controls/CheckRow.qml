import QtQuick
import QtQuick.Layouts
import Nodgate

Item {
    id: check

    required property int index
    required property string title
    required property string detail
    required property string note
    required property string glyph
    required property string word
    required property int tone

    Layout.fillWidth: true
    implicitHeight: row.implicitHeight + 20

    Divider {
        width: parent.width
        visible: check.index > 0
    }
    RowLayout {
        id: row

        x: 14
        y: 10
        width: parent.width - 28
        spacing: 12

        ColumnLayout {
            spacing: 3

            PlainText {
                Layout.fillWidth: true
                text: check.title
            }
            Hint {
                visible: text !== ""
                text: check.detail
            }
            SelectableText {
                Layout.fillWidth: true
                visible: text !== ""
                text: check.note
                color: Theme.colorOf(check.tone)
                font.pixelSize: Theme.body - 1
            }
        }
        Badge {
            glyph: check.glyph
            word: check.word
            tone: check.tone
        }
    }
}
