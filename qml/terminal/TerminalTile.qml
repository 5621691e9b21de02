import QtQuick
import QtQuick.Layouts
import Nodgate

// One run in the grid. The tile has the keyboard until Enter or a click gives it to the terminal.
FocusScope {
    id: tile

    required property Workbench app
    required property string key
    required property string title
    required property string note
    required property string glyph
    required property string word
    required property int tone
    required property bool available
    readonly property bool typing: terminal.activeFocus

    function stopTyping(): void {
        terminal.focus = false;
    }

    objectName: "tile:" + title
    Accessible.role: Accessible.ListItem
    Accessible.name: qsTr("%1, %2 %3").arg(title).arg(word).arg(note)
    Keys.onReturnPressed: terminal.focus = available
    Keys.onEnterPressed: terminal.focus = available
    onActiveFocusChanged: {
        if (!activeFocus)
            stopTyping();
    }

    Rectangle {
        anchors.fill: parent
        anchors.margins: 4
        radius: Theme.radius
        color: Theme.raised
        border.width: tile.activeFocus || tile.note !== "" ? 2 : 1
        border.color: tile.activeFocus ? Theme.accent : tile.note !== "" ? Theme.warn : Theme.line

        TapHandler {
            onDoubleTapped: (point) => {
                if (point.position.y < header.height)
                    tile.app.terminals.open(tile.key);
            }
        }
        RowLayout {
            id: header

            x: 10
            y: 1
            width: parent.width - 13
            height: 32
            spacing: 6

            PlainText {
                Layout.fillWidth: true
                text: tile.title
                font.weight: Font.DemiBold
            }
            Badge {
                objectName: "typing"
                visible: tile.typing && tile.available
                glyph: "keyboard"
                word: qsTr("Typing")
                tone: Tone.Accent
            }
            Badge {
                objectName: "tileState"
                glyph: tile.note !== "" ? "bell" : tile.glyph
                word: tile.note !== "" ? tile.note : tile.word
                tone: tile.note !== "" ? Tone.Warn : tile.tone
                filled: tile.note !== ""
            }
            ActionButton {
                objectName: "openTile"
                Layout.preferredHeight: 26
                text: qsTr("Open the run")
                glyph: "arrow"
                compact: true
                flat: true
                focusPolicy: Qt.NoFocus
                onClicked: tile.app.terminals.open(tile.key)
            }
        }
        Rectangle {
            anchors.fill: parent
            anchors.margins: 2
            anchors.topMargin: header.height + 2
            radius: Theme.radius - 2
            color: Theme.terminal

            LiveTerminal {
                id: terminal

                objectName: "terminalView"
                anchors.fill: parent
                anchors.margins: 6
                activeFocusOnTab: false
                app: tile.app
                runId: tile.key
                live: tile.available
                font.family: Theme.mono
                font.pixelSize: tile.app.terminals.fontSize
                foreground: Theme.terminalText
                background: Theme.terminal
                Accessible.role: Accessible.Terminal
                Accessible.name: qsTr("Terminal of %1").arg(tile.title)
                // Keys that were meant for an agent that has just ended must not move on to another.
                Keys.onPressed: (event) => event.accepted = !tile.available && !event.modifiers

                TerminalOverlay {
                    terminal: terminal
                }
            }
        }
    }
}
