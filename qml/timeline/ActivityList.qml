pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

RowList {
    id: list

    required property Timeline timeline
    // New rows scroll the view only while it stands at its end.
    property bool following: true
    // The keyboard's row. The list's own current row would pull the view back to it.
    property int cursor: -1

    function moveCursor(row: int): void {
        cursor = Math.max(0, Math.min(row, count - 1));
        positionViewAtIndex(cursor, ListView.Contain);
    }

    objectName: "activity"
    model: timeline
    reuseItems: true
    activeFocusOnTab: true
    keyNavigationEnabled: false
    Accessible.name: qsTr("Activity")
    onContentYChanged: following = atYEnd
    onCountChanged: {
        following = following || count === 0;
        follow.restart();
    }
    onHeightChanged: follow.restart()
    onActiveFocusChanged: {
        if (activeFocus && cursor < 0)
            cursor = following ? count - 1 : indexAt(0, contentY);
    }
    Keys.onPressed: (event) => {
        const steps = {[Qt.Key_Up]: -1, [Qt.Key_Down]: 1, [Qt.Key_PageUp]: -10, [Qt.Key_PageDown]: 10,
            [Qt.Key_Home]: -count, [Qt.Key_End]: count};
        event.accepted = true;
        if (steps[event.key] && !(event.modifiers & Qt.ControlModifier))
            moveCursor(cursor + steps[event.key]);
        else if (event.key === Qt.Key_Return || event.key === Qt.Key_Enter)
            timeline.openReceipt(cursor);
        else if (event.text === "t")
            timeline.openTerminal(cursor);
        else if (event.text === "r")
            timeline.proposeRule(cursor);
        else
            event.accepted = false;
    }

    delegate: ActivityRow {
        width: list.width
        timeline: list.timeline
        current: list.activeFocus && index === list.cursor
        onClicked: list.timeline.openReceipt(index)
    }

    Later {
        id: follow

        running: true
        onTriggered: {
            if (list.following && !list.moving)
                list.positionViewAtEnd();
        }
    }
    Connections {
        target: list.timeline

        function onFilterChanged(): void {
            list.cursor = -1;
            list.following = true;
        }
    }
}
