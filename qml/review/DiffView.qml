pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

RowList {
    id: list

    required property DiffRows rows
    // Null where the diff can only be read.
    property Review review: null
    // The cursor's file while the cursor is in sight, and else the file at the top.
    property int currentFile: -1

    function followScrolling(): void {
        const top = itemAt(0, contentY + 0.5) as DiffLine;
        const below = itemAt(0, contentY + pinned.height) as DiffLine;
        const cursor = itemAtIndex(rows.cursor);
        rows.topRow = top ? top.index : -1;
        pinned.visible = top !== null && rows.topHeading !== false && !(top.heading && top.y >= contentY - 0.5);
        pinned.y = below && below !== top && below.heading ? below.y - contentY - pinned.height : 0;
        const inSight = cursor && cursor.y + cursor.height > contentY && cursor.y < contentY + height;
        currentFile = inSight ? rows.cursorFile : rows.topHeading ? rows.topHeading.file : -1;
    }

    // Keeps the row clear of the pinned heading.
    function reveal(row: int, mode: int): void {
        positionViewAtIndex(row, mode);
        const line = itemAtIndex(row) as DiffLine;
        if (line && !line.heading && line.y < contentY + pinned.height)
            contentY = Math.max(originY, line.y - pinned.height);
    }

    objectName: "diff"
    reuseItems: true
    activeFocusOnTab: true
    keyNavigationEnabled: false
    model: rows
    Accessible.name: qsTr("Changed lines")
    onActiveFocusChanged: {
        if (activeFocus && rows.cursor < 0)
            rows.moveTo(0, false);
    }
    onContentYChanged: followScrolling()
    onContentHeightChanged: laidOut.restart()
    Keys.onPressed: (event) => {
        const steps = {[Qt.Key_Up]: -1, [Qt.Key_Down]: 1, [Qt.Key_PageUp]: -25, [Qt.Key_PageDown]: 25,
            [Qt.Key_Home]: -count, [Qt.Key_End]: count};
        const letters = {
            n: () => rows.stepFile(1),
            p: () => rows.stepFile(-1),
            j: () => rows.stepHunk(1),
            k: () => rows.stepHunk(-1),
            v: () => review && review.toggleViewed(rows.cursorFile),
            c: () => review && review.edit(-1)
        };
        event.accepted = true;
        if (event.matches(StandardKey.Copy)) {
            rows.copySelection();
        } else if (steps[event.key] && !(event.modifiers & Qt.ControlModifier)) {
            rows.moveTo(rows.cursor + steps[event.key], event.modifiers & Qt.ShiftModifier);
            reveal(rows.cursor, ListView.Contain);
        } else if (letters[event.text]) {
            letters[event.text]();
        } else {
            event.accepted = false;
        }
    }

    delegate: DiffLine {
        width: list.width
        rows: list.rows
        commentable: list.review !== null
        onPressed: list.forceActiveFocus()
        onCommentRequested: (line) => list.review && list.review.edit(line)
        onViewedToggled: list.review.toggleViewed(heading.file)
    }

    DiffHeading {
        id: pinned

        objectName: "pinnedHeading"
        parent: list
        width: list.width
        visible: false
        brief: true
        heading: list.rows.topHeading
        onViewedToggled: list.review.toggleViewed(heading.file)

        // A click must not reach the line beneath.
        MouseArea {
            z: -1
            anchors.fill: parent
            hoverEnabled: true
            onClicked: list.rows.showFile(pinned.heading.file)
            Accessible.ignored: true
        }
        Divider {
            anchors.bottom: parent.bottom
            width: parent.width
        }
    }
    // The list's own ring lies beneath the pinned heading.
    FocusRing {
        parent: list
        visible: pinned.visible && list.activeFocus
    }
    Later {
        id: laidOut

        onTriggered: list.followScrolling()
    }
    Connections {
        target: list.rows

        function onJumped(row: int): void {
            list.reveal(row, ListView.Beginning);
        }

        function onReturned(row: int): void {
            list.positionViewAtIndex(row, ListView.Beginning);
        }

        function onCursorMoved(): void {
            laidOut.restart();
        }
    }
}
