import QtQuick
import QtQuick.Layouts
import Nodgate

ListRow {
    id: receipt

    required property int index
    required property int seq
    required property string summary
    required property string glyph
    required property string word
    required property int tone

    objectName: "receipt:" + seq
    height: 30
    focusPolicy: Qt.NoFocus
    text: `${seq} ${word} ${summary}`

    contentItem: RowLayout {
        spacing: 8

        PlainText {
            Layout.minimumWidth: 22
            text: receipt.seq.toString()
            color: Theme.muted
            font.family: Theme.mono
            font.pixelSize: Theme.small
        }
        Badge {
            Layout.minimumWidth: 86
            filled: false
            glyph: receipt.glyph
            word: receipt.word
            tone: receipt.tone
        }
        PlainText {
            Layout.fillWidth: true
            text: receipt.summary
            font.pixelSize: Theme.body - 1
        }
    }
}
