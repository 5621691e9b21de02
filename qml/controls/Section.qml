import QtQuick
import QtQuick.Layouts
import Nodgate

// A caption, a sentence and a framed box, which holds the children.
ColumnLayout {
    id: section

    property string title
    property string detail
    property int inset: 14
    default property alias content: box.data

    Layout.topMargin: 14
    spacing: 6
    Accessible.role: Accessible.Grouping
    Accessible.name: title

    Caption {
        visible: text !== ""
        text: section.title
    }
    Hint {
        visible: text !== ""
        text: section.detail
    }
    Rectangle {
        Layout.fillWidth: true
        Layout.topMargin: 2
        implicitHeight: box.implicitHeight + 2 * section.inset
        radius: Theme.radius + 2
        color: Theme.raised
        border.color: Theme.line

        ColumnLayout {
            id: box

            x: section.inset
            y: section.inset
            width: parent.width - 2 * section.inset
            spacing: section.inset > 0 ? 8 : 0
        }
    }
}
