pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

// A row of a diff: a file's heading, or one or two lines with the comments on them.
Item {
    id: row

    required property int index
    required property var heading
    required property bool isCode
    required property var leftLine
    required property var rightLine
    required property var comments
    required property DiffRows rows
    required property bool commentable
    readonly property bool split: rows.sideBySide && isCode
    readonly property int codeHeight: heading ? head.implicitHeight
                                              : Math.max(newer.implicitHeight, split ? older.implicitHeight : 0)

    signal pressed
    signal commentRequested(line: int)
    signal viewedToggled

    height: codeHeight + notes.height

    MouseArea {
        id: pointer

        readonly property bool onLeft: row.split && (!row.rightLine || (row.leftLine && mouseX < row.width / 2))

        width: row.width
        height: row.codeHeight
        hoverEnabled: row.commentable
        onPressed: (event) => {
            row.rows.moveTo(row.index, event.modifiers & Qt.ShiftModifier);
            row.pressed();
        }
        onClicked: (event) => {
            if (row.isCode && event.x >= plus.x - 4 && event.x < plus.x + 44 && !(event.modifiers & Qt.ShiftModifier))
                row.commentRequested(onLeft ? row.leftLine.line : row.rightLine.line);
        }
        Accessible.ignored: true
    }
    DiffHeading {
        id: head

        width: row.width
        visible: row.heading !== false
        heading: row.heading
        onViewedToggled: row.viewedToggled()
    }
    DiffHalf {
        id: older

        width: Math.floor(row.width / 2)
        height: row.codeHeight
        visible: row.split
        line: row.leftLine
        showsNew: false
    }
    DiffHalf {
        id: newer

        x: row.split ? older.width + 1 : 0
        width: row.width - x
        height: row.codeHeight
        visible: !row.heading
        line: row.rightLine
        showsOld: !row.rows.sideBySide
    }
    Rectangle {
        width: row.width
        height: row.codeHeight
        visible: row.index >= Math.min(row.rows.anchor, row.rows.cursor)
                 && row.index <= Math.max(row.rows.anchor, row.rows.cursor)
        color: Theme.tint(Theme.accent, 0.1)

        Rectangle {
            width: 3
            height: parent.height
            color: Theme.accent
        }
    }
    Rectangle {
        id: plus

        x: pointer.onLeft ? 4 : newer.x + 4
        width: 17
        height: 17
        radius: 4
        visible: row.isCode && pointer.containsMouse && row.commentable
        color: Theme.primary

        Icon {
            anchors.centerIn: parent
            width: 12
            height: 12
            name: "plus"
            color: Theme.primaryText
        }
    }
    Column {
        id: notes

        y: row.codeHeight

        Repeater {
            model: row.comments

            CommentRow {
                required property var modelData

                width: row.width
                text: modelData.text
                sent: modelData.sent
                onClicked: row.commentRequested(modelData.line)
            }
        }
    }
}
