import QtQuick
import QtQuick.Controls.Basic
import Nodgate

AbstractButton {
    id: row

    property bool current: false
    property bool ringed: visualFocus
    property string tip
    property int cornerRadius: 0

    horizontalPadding: 16
    hoverEnabled: true
    focusPolicy: Qt.TabFocus
    Accessible.role: Accessible.ListItem
    Accessible.name: text
    Accessible.selected: current

    background: Rectangle {
        radius: row.cornerRadius
        color: row.current ? Theme.selection : row.hovered ? Theme.hover : Theme.clear
        border.width: row.ringed ? 2 : 0
        border.color: Theme.accent

        LazyTip {
            active: row.hovered && row.tip !== "" && !row.current
            text: row.tip
        }
    }
}
