import QtQuick
import QtQuick.Controls.Basic
import QtQuick.Layouts
import Nodgate

MenuItem {
    id: entry

    property string glyph
    property string keys
    property color ink: Theme.text

    implicitHeight: 30
    horizontalPadding: 10
    opacity: enabled ? 1 : 0.45
    Accessible.name: text

    contentItem: RowLayout {
        spacing: 9

        Icon {
            name: entry.glyph
            color: Qt.colorEqual(entry.ink, Theme.text) ? Theme.muted : entry.ink
        }
        PlainText {
            Layout.fillWidth: true
            text: entry.text
            color: entry.ink
            Accessible.ignored: true
        }
        PlainText {
            text: entry.keys
            color: Theme.muted
            font.pixelSize: Theme.small
            Accessible.ignored: true
        }
    }
    background: Rectangle {
        radius: Theme.radius - 1
        color: entry.highlighted ? Theme.selection : Theme.clear
    }
}
