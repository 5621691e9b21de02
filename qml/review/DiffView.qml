pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

RowList {
    id: list

    required property DiffRows rows
    // Null where the diff can only be read.
    property Review review: null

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
            positionViewAtIndex(rows.cursor, ListView.Contain);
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

    Connections {
        target: list.rows

        function onJumped(row: int): void {
            list.positionViewAtIndex(row, ListView.Beginning);
        }
    }
}
