pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

Rectangle {
    id: panel

    required property Workbench app
    readonly property ApprovalQueue queue: app.queue

    objectName: "approvals"
    color: Theme.panel

    HoverHandler {
        onHoveredChanged: panel.queue.held = hovered
    }
    RowLayout {
        id: heading

        x: 16
        width: parent.width - 32
        height: 56

        PlainText {
            Layout.fillWidth: true
            text: qsTr("Approvals")
            font.pixelSize: Theme.large
            font.weight: Font.DemiBold
        }
        Badge {
            objectName: "waitingCount"
            visible: panel.queue.waiting > 0
            glyph: "bell"
            word: qsTr("%1 waiting").arg(panel.queue.waiting)
            tone: Tone.Warn
        }
    }
    EmptyState {
        anchors.centerIn: parent
        visible: panel.queue.count === 0
        glyph: "bell"
        title: qsTr("Nothing waits for you")
        detail: qsTr("When a policy says to ask, the request stops here. No answer means deny.")
    }
    Scroller {
        objectName: "cardScroller"
        anchors.top: heading.bottom
        anchors.bottom: parent.bottom
        width: parent.width
        contentHeight: cards.height + 12

        Column {
            id: cards

            x: 12
            width: parent.width - 24
            spacing: 12

            Repeater {
                model: panel.queue

                ApprovalCard {
                    width: cards.width
                    onRunRequested: panel.app.showRun(approval.runId)
                }
            }
        }
    }
}
