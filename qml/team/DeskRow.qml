import QtQuick
import QtQuick.Layouts
import Nodgate

// One entry of a desk's list. Children become its buttons.
ColumnLayout {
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
    default property alias actions: buttons.data
    property alias more: rest.data

    objectName: "entry:" + title
    spacing: 3

    Divider {
        Layout.fillWidth: true
        Layout.topMargin: 2
        Layout.bottomMargin: 4
        visible: row.index > 0
    }
    RowLayout {
        Layout.minimumHeight: 24
        spacing: 8

        PlainText {
            Layout.fillWidth: true
            Layout.maximumWidth: Math.ceil(implicitWidth)
            text: row.title
            font.weight: Font.DemiBold
        }
        Badge {
            visible: word !== ""
            glyph: row.glyph
            word: row.word
            tone: row.tone
        }
        Item {
            Layout.fillWidth: true
        }
        Row {
            id: buttons

            spacing: 2
        }
    }
    PlainText {
        Layout.fillWidth: true
        visible: text !== ""
        wrapMode: Text.Wrap
        text: row.detail
        font.pixelSize: Theme.body - 1
    }
    SelectableText {
        Layout.fillWidth: true
        visible: text !== ""
        text: row.note
        color: Theme.muted
        font.family: Theme.mono
        font.pixelSize: Theme.small
    }
    ColumnLayout {
        id: rest

        spacing: 6
    }
}
