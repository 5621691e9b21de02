import QtQuick
import Nodgate

ListRow {
    id: option

    property string detail

    horizontalPadding: 0
    verticalPadding: 4
    Accessible.role: Accessible.RadioButton
    Accessible.description: detail
    Accessible.checked: current

    contentItem: Column {
        spacing: 2

        Row {
            spacing: 8

            RadioDot {
                chosen: option.current
            }
            PlainText {
                text: option.text
                font.pixelSize: Theme.body - 1
            }
        }
        PlainText {
            width: option.availableWidth
            leftPadding: 22
            visible: text !== ""
            wrapMode: Text.Wrap
            text: option.detail
            color: Theme.muted
            font.pixelSize: Theme.small
        }
    }
    background: Rectangle {
        radius: 4
        color: Theme.clear
        border.width: option.visualFocus ? 2 : 0
        border.color: Theme.accent
    }
}
