import QtQuick
import Nodgate

// It floats, so that opening it does not resize the agent's terminal.
Surface {
    id: finder

    required property LiveTerminal terminal

    function open(): void {
        visible = true;
        query.forceActiveFocus();
        query.selectAll();
        search();
    }

    function close(): void {
        visible = false;
        terminal.find("", false);
        terminal.forceActiveFocus();
    }

    function search(): void {
        terminal.find(query.text, matchCase.ticked);
    }

    objectName: "findBar"
    visible: false
    width: row.width + 12
    height: row.height + 12
    Keys.onEscapePressed: close()
    Keys.onReturnPressed: (event) => terminal.findNext(event.modifiers & Qt.ShiftModifier ? 1 : -1)
    Keys.onEnterPressed: (event) => terminal.findNext(event.modifiers & Qt.ShiftModifier ? 1 : -1)
    Keys.onUpPressed: terminal.findNext(-1)
    Keys.onDownPressed: terminal.findNext(1)
    // The caret's keys must not steer the replay behind it.
    Keys.onLeftPressed: (event) => event.accepted = true
    Keys.onRightPressed: (event) => event.accepted = true

    MouseArea {
        anchors.fill: parent
        acceptedButtons: Qt.AllButtons
        Accessible.ignored: true
    }
    Row {
        id: row

        x: 6
        y: 6
        spacing: 2

        LineInput {
            id: query

            objectName: "findInput"
            width: 150
            placeholderText: qsTr("Find")
            Accessible.name: qsTr("Find in the terminal")
            onTextChanged: finder.search()
        }
        PlainText {
            objectName: "matchCount"
            anchors.verticalCenter: parent.verticalCenter
            width: Math.max(implicitWidth + 8, 72)
            horizontalAlignment: Text.AlignHCenter
            text: finder.terminal.matchCount > 0 ? qsTr("%1 of %2").arg(finder.terminal.matchNumber).arg(finder.terminal.matchCount)
                : query.text === "" ? "" : qsTr("No match")
            color: Theme.muted
            font.pixelSize: Theme.small
        }
        CheckMark {
            id: matchCase

            objectName: "matchCase"
            anchors.verticalCenter: parent.verticalCenter
            text: qsTr("Case")
            focusPolicy: Qt.TabFocus
            Accessible.name: qsTr("Match letter case")
            onClicked: {
                ticked = !ticked;
                finder.search();
            }
        }
        ActionButton {
            objectName: "previousMatch"
            text: qsTr("Earlier match (Enter)")
            glyph: "step_up"
            compact: true
            flat: true
            onClicked: finder.terminal.findNext(-1)
        }
        ActionButton {
            objectName: "nextMatch"
            text: qsTr("Later match (Shift+Enter)")
            glyph: "step_down"
            compact: true
            flat: true
            onClicked: finder.terminal.findNext(1)
        }
        ActionButton {
            objectName: "closeFind"
            text: qsTr("Close (Escape)")
            glyph: "cross"
            compact: true
            flat: true
            onClicked: finder.close()
        }
    }
}
