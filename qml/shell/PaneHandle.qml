import QtQuick
import Nodgate

// The line beside a pane. Dragging it, or Left and Right, asks for another width; 0 is the usual one.
Item {
    id: handle

    required property int extent
    // -1 where the pane lies to the right.
    property int direction: 1

    signal resized(extent: int)

    z: 1
    width: 7
    height: parent.height
    activeFocusOnTab: true
    Accessible.role: Accessible.Splitter
    Keys.onLeftPressed: resized(extent - 20 * direction)
    Keys.onRightPressed: resized(extent + 20 * direction)

    Rectangle {
        readonly property bool lit: handle.activeFocus || mouse.containsMouse || mouse.pressed

        anchors.centerIn: parent
        width: lit ? 3 : 1
        height: parent.height
        color: lit ? Theme.accent : Theme.line
    }
    MouseArea {
        id: mouse

        anchors.fill: parent
        hoverEnabled: true
        cursorShape: enabled ? Qt.SplitHCursor : Qt.ArrowCursor
        Accessible.ignored: true
        onDoubleClicked: handle.resized(0)
        onPositionChanged: {
            if (pressed)
                handle.resized(Math.max(1, handle.extent + (mouseX - 3) * handle.direction));
        }
    }
}
