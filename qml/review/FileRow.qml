import QtQuick
import QtQuick.Layouts
import Nodgate

ListRow {
    id: file

    required property int index
    required property string title
    required property string detail
    required property string glyph
    required property string word
    required property int tone

    objectName: "file:" + title
    height: 28
    text: `${word} ${title} ${detail}`

    contentItem: RowLayout {
        spacing: 8

        Badge {
            Layout.minimumWidth: 74
            filled: false
            glyph: file.glyph
            word: file.word
            tone: file.tone
        }
        PlainText {
            Layout.fillWidth: true
            elide: Text.ElideMiddle
            text: file.title
            font.pixelSize: Theme.body - 1
        }
        PlainText {
            text: file.detail
            color: Theme.muted
            font.family: Theme.mono
            font.pixelSize: Theme.small
        }
    }
}
