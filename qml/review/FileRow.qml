import QtQuick
import QtQuick.Layouts
import Nodgate

ListRow {
    id: node

    required property int index
    required property string title
    required property string detail
    required property string mode
    required property string glyph
    required property string word
    required property int tone
    required property var flags
    required property bool chosen
    required property string name
    required property int depth
    // -1 for a folder.
    required property int file
    // A file is viewed; a folder is closed.
    required property bool marked

    signal ticked

    objectName: (file >= 0 ? "file:" : "folder:") + title
    height: lines.height + (notes.visible ? 6 : 0)
    text: `${word} ${title} ${mode} ${detail}`

    Column {
        id: lines

        x: 16 + 12 * Math.min(node.depth, 8)
        width: node.width - x - 14

        RowLayout {
            width: parent.width
            height: 28
            spacing: 6

            CheckMark {
                objectName: "choose"
                visible: node.file >= 0
                ticked: node.chosen
                Accessible.name: qsTr("Land %1").arg(node.title)
                onClicked: node.ticked()
            }
            Icon {
                visible: node.file < 0
                rotation: node.marked ? 0 : 90
                name: "chevron"
                color: Theme.muted
            }
            PlainText {
                Layout.fillWidth: true
                elide: Text.ElideMiddle
                text: node.name
                color: node.file < 0 || node.marked ? Theme.muted : Theme.text
                font.pixelSize: Theme.body - 1
            }
            Badge {
                visible: node.file >= 0
                filled: false
                glyph: node.marked ? "eye" : node.glyph
                word: node.marked ? qsTr("Viewed") : node.word
                tone: node.marked ? Tone.Neutral : node.tone
            }
            PlainText {
                text: node.detail
                color: Theme.muted
                font.family: Theme.mono
                font.pixelSize: Theme.small
            }
        }
        Column {
            id: notes

            x: 26
            width: parent.width - x
            visible: node.mode !== "" || node.flags.length > 0
            spacing: 4

            PlainText {
                visible: node.mode !== ""
                text: qsTr("Mode: %1").arg(node.mode)
                color: Theme.muted
                font.pixelSize: Theme.small
            }
            RemarkList {
                width: parent.width
                remarks: node.flags
            }
        }
    }
}
