import QtQuick
import Nodgate

// A column that scrolls past a height, so that an agent's text cannot push the buttons away.
Scroller {
    id: box

    required property int most
    default property alias rows: column.data

    height: Math.min(contentHeight, most)
    contentHeight: Math.ceil(column.height)
    interactive: contentHeight > height
    activeFocusOnTab: interactive || activeFocus
    Accessible.role: Accessible.Pane
    Accessible.name: qsTr("More to scroll")

    Column {
        id: column

        width: box.width - 10
        spacing: 3
    }
}
