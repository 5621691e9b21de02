pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

// A node's runs, artifacts or signatures: rows that each lead somewhere.
Section {
    id: section

    required property RowModel entries
    // What a click does, with %1 for the row's title.
    required property string action

    signal chosen(key: string, name: string)

    Layout.topMargin: 8
    visible: entries.count > 0
    inset: 0

    Repeater {
        model: section.entries

        ListRow {
            id: row

            required property int index
            required property string key
            required property string title
            required property string detail
            required property string note
            required property string glyph
            required property string word
            required property int tone
            required property bool available

            objectName: "entry:" + title
            Layout.fillWidth: true
            horizontalPadding: 10
            verticalPadding: 8
            cornerRadius: Theme.radius + 2
            enabled: available
            text: section.action.arg(title)
            tip: note === "" ? "" : qsTr("Key: %1").arg(note)
            onClicked: section.chosen(key, title)

            contentItem: RowLayout {
                spacing: 8

                Icon {
                    name: row.glyph
                    color: Theme.colorOf(row.tone)
                }
                ColumnLayout {
                    spacing: 2

                    PlainText {
                        Layout.fillWidth: true
                        text: row.title
                        font.pixelSize: Theme.body - 1
                        font.weight: Font.Medium
                    }
                    PlainText {
                        Layout.fillWidth: true
                        visible: text !== ""
                        text: row.detail
                        color: Theme.muted
                        font.pixelSize: Theme.small
                    }
                }
                PlainText {
                    visible: row.detail === ""
                    text: row.word
                    color: Theme.colorOf(row.tone)
                    font.pixelSize: Theme.small
                }
                Icon {
                    visible: row.available
                    name: "chevron"
                    color: Theme.muted
                }
            }

            Divider {
                width: parent.width
                visible: row.index > 0
            }
        }
    }
}
