pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Controls.Basic
import Nodgate

FocusScope {
    id: page

    required property Workbench app
    readonly property TerminalTile current: grid.currentItem as TerminalTile

    objectName: "gridPage"
    focus: true

    Connections {
        target: page.app.commands

        function onRequested(id: string): void {
            if (id === "grid") {
                grid.forceActiveFocus();
                page.current?.stopTyping();
            } else if (id === "openTile" && page.current) {
                page.app.terminals.open(page.current.key);
            }
        }
    }
    PlainText {
        id: heading

        x: 16
        y: 14
        text: qsTr("Terminals")
        font.pixelSize: Theme.title
        font.weight: Font.DemiBold
    }
    PlainText {
        objectName: "gridSummary"
        anchors.left: heading.right
        anchors.leftMargin: 12
        anchors.baseline: heading.baseline
        visible: grid.count > 0
        text: page.app.terminals.summary
        color: Theme.muted
    }
    GridView {
        id: grid

        readonly property int columns: Math.max(1, Math.min(Math.floor(width / 300), Math.round(Math.sqrt(count * width / Math.max(height, 1) / 1.2)), count))

        objectName: "tiles"
        anchors.fill: parent
        anchors.margins: 12
        anchors.rightMargin: 2
        anchors.topMargin: 46
        anchors.bottomMargin: 28
        clip: true
        focus: true
        activeFocusOnTab: true
        boundsBehavior: Flickable.StopAtBounds
        highlightMoveDuration: 0
        // Only the tiles in view exist, and so only they get frames.
        cacheBuffer: 0
        cellWidth: Math.floor((width - 10) / columns)
        cellHeight: Math.max(170, Math.floor(height / Math.max(1, Math.ceil(count / columns))))
        model: page.app.terminals.tiles
        Accessible.role: Accessible.List
        Accessible.name: qsTr("Live terminals")
        ScrollBar.vertical: SlimScrollBar {}

        delegate: TerminalTile {
            required property int index

            width: grid.cellWidth
            height: grid.cellHeight
            app: page.app
            onTypingChanged: {
                if (typing)
                    grid.currentIndex = index;
            }
        }
    }
    PlainText {
        x: 16
        anchors.bottom: parent.bottom
        anchors.bottomMargin: 9
        width: parent.width - 32
        visible: grid.count > 0
        text: page.current?.typing ? qsTr("%1 leaves the terminal  ·  %2 opens the run").arg(page.app.commands.keysOf("grid")).arg(page.app.commands.keysOf("openTile"))
                                   : qsTr("Arrows choose  ·  Enter or a click starts typing  ·  %1 opens the run").arg(page.app.commands.keysOf("openTile"))
        color: Theme.muted
        font.pixelSize: Theme.small
    }
    EmptyState {
        anchors.centerIn: parent
        visible: grid.count === 0
        glyph: "grid"
        title: qsTr("No run is live")
        detail: qsTr("Each run that you start shows here, and you can type in any of them.")
    }
}
