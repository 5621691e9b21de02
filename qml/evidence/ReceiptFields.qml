pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

Rectangle {
    id: pane

    required property RowModel fields

    objectName: "receiptFields"
    color: Theme.panel

    Scroller {
        anchors.fill: parent
        contentHeight: column.height + 28

        Column {
            id: column

            x: 16
            y: 14
            width: parent.width - 32
            spacing: 8

            Repeater {
                model: pane.fields

                Row {
                    id: field

                    required property string title
                    required property string detail

                    spacing: 10

                    Caption {
                        topPadding: 10
                        visible: field.detail === ""
                        text: field.title
                    }
                    PlainText {
                        width: 110
                        visible: field.detail !== ""
                        wrapMode: Text.Wrap
                        text: field.title
                        color: Theme.muted
                        font.pixelSize: Theme.small
                    }
                    SelectableText {
                        width: column.width - 120
                        visible: field.detail !== ""
                        text: field.detail
                        font.family: Theme.mono
                        font.pixelSize: Theme.small
                    }
                }
            }
        }
    }
}
