import QtQuick
import Nodgate

Rectangle {
    id: pane

    required property Workbench app

    color: Theme.terminal

    RunTerminal {
        id: terminal

        objectName: "terminal"
        anchors.fill: parent
        anchors.margins: 12
        anchors.rightMargin: 14
        app: pane.app
        font.family: Theme.mono
        font.pixelSize: Theme.body
        foreground: Theme.terminalText
        background: Theme.terminal
        Accessible.role: Accessible.Terminal
        Accessible.name: qsTr("Terminal of %1").arg(pane.app.run.name)
    }
    SlimScrollBar {
        anchors.right: parent.right
        height: parent.height
        orientation: Qt.Vertical
        size: terminal.scrollSize
        position: terminal.scrollPosition
        onPositionChanged: {
            if (pressed)
                terminal.scrollPosition = position;
        }
    }
}
