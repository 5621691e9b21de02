import QtQuick
import Nodgate

// What lies over a terminal: the target of the link under the pointer, and the context menu.
Item {
    id: overlay

    required property LiveTerminal terminal
    // False in a tile.
    property bool whole: false

    anchors.fill: parent

    Connections {
        target: overlay.terminal

        function onMenuRequested(position: point): void {
            if (menu.status === Loader.Null)
                menu.setSource("TerminalMenu.qml", {terminal: overlay.terminal, whole: overlay.whole});
            (menu.item as TerminalMenu).openAt(position);
        }
    }
    Loader {
        id: menu
    }
    Rectangle {
        objectName: "linkTarget"
        anchors.bottom: parent.bottom
        width: Math.min(parent.width, Math.ceil(Math.max(target.implicitWidth, hint.implicitWidth)) + 20)
        height: lines.height + 12
        visible: overlay.terminal.link !== ""
        radius: Theme.radius
        color: Theme.raised
        border.color: Theme.strongLine

        Column {
            id: lines

            x: 10
            y: 6
            width: parent.width - 20
            spacing: 2

            // It wraps, so that a long name cannot hide how the host ends.
            PlainText {
                id: target

                width: parent.width
                text: overlay.terminal.link
                wrapMode: Text.WrapAnywhere
                maximumLineCount: 8
                elide: Text.ElideRight
                font.pixelSize: Theme.body - 1
            }
            PlainText {
                id: hint

                text: overlay.terminal.linkOpens ? qsTr("Ctrl+click opens it in your browser")
                                                 : qsTr("Not a web address, so it does not open")
                color: Theme.muted
                font.pixelSize: Theme.small
            }
        }
    }
}
