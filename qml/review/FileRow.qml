import QtQuick
import QtQuick.Layouts
import Nodgate

ListRow {
    id: file

    required property int index
    required property string title
    required property string detail
    required property string mode
    required property string glyph
    required property string word
    required property int tone
    required property var flags
    required property bool chosen

    signal ticked

    objectName: "file:" + title
    height: lines.height + (notes.visible ? 6 : 0)
    text: `${word} ${title} ${mode} ${detail}`

    Column {
        id: lines

        x: 16
        width: file.width - 32

        RowLayout {
            width: parent.width
            height: 28
            spacing: 6

            CheckMark {
                objectName: "choose"
                ticked: file.chosen
                Accessible.name: qsTr("Land %1").arg(file.title)
                onClicked: file.ticked()
            }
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
        Column {
            id: notes

            x: 26
            width: parent.width - x
            visible: file.mode !== "" || file.flags.length > 0
            spacing: 4

            PlainText {
                visible: file.mode !== ""
                text: qsTr("Mode: %1").arg(file.mode)
                color: Theme.muted
                font.pixelSize: Theme.small
            }
            RemarkList {
                width: parent.width
                remarks: file.flags
            }
        }
    }
}
