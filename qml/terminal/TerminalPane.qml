import QtQuick
import Nodgate

Rectangle {
    id: pane

    required property Workbench app
    readonly property Replay replay: app.terminals.replay

    color: Theme.terminal
    // These arrive only while the agent takes no keys.
    Keys.onSpacePressed: replay.togglePlaying()
    Keys.onLeftPressed: replay.skip(-5)
    Keys.onRightPressed: replay.skip(5)
    Keys.onPressed: (event) => {
        // Not a letter: the rest of a word would reach the agent.
        if (event.key === Qt.Key_End && event.modifiers & Qt.ControlModifier)
            replay.leave();
        else if (event.key === Qt.Key_S)
            replay.nextSpeed();
    }

    Connections {
        target: pane.app.commands

        function onRequested(id: string): void {
            if (id === "findInTerminal")
                finder.open();
            else if (id === "focusTerminal")
                terminal.forceActiveFocus();
            else if (id === "saveTranscript")
                saveDialog.openAt(pane.app.terminals.suggestedTranscript());
        }
    }
    RunTerminal {
        id: terminal

        objectName: "terminalView"
        anchors.fill: parent
        anchors.margins: 12
        anchors.rightMargin: 14
        anchors.bottomMargin: bar.height + 6
        app: pane.app
        font.family: Theme.mono
        font.pixelSize: pane.app.terminals.fontSize
        foreground: Theme.terminalText
        background: Theme.terminal
        Accessible.role: Accessible.Terminal
        Accessible.name: qsTr("Terminal of %1").arg(pane.app.run.name)

        TerminalOverlay {
            terminal: terminal
            whole: true
        }
    }
    SlimScrollBar {
        objectName: "terminalScrollBar"
        anchors.right: parent.right
        height: bar.y
        orientation: Qt.Vertical
        size: terminal.scrollSize
        position: terminal.scrollPosition
        Accessible.name: qsTr("Scrollback")
        onPositionChanged: {
            if (pressed)
                terminal.scrollPosition = position;
        }
    }
    Rectangle {
        objectName: "replayFrame"
        width: parent.width
        height: bar.y
        visible: pane.replay.active && pane.app.run.live
        color: Theme.clear
        border.width: 2
        border.color: Theme.accent
    }
    FindBar {
        id: finder

        anchors.right: terminal.right
        y: 8
        terminal: terminal
    }
    ReplayBar {
        id: bar

        anchors.bottom: parent.bottom
        width: parent.width
        app: pane.app
        onUsed: terminal.forceActiveFocus()
    }
    PathDialog {
        id: saveDialog

        title: qsTr("Save the transcript")
        mode: PathPicker.SaveFile
        onPicked: (path) => pane.app.terminals.saveTranscript(path)
    }
}
