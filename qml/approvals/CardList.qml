pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

// The cards that wait. It gets the keyboard only when the user asks for that.
FocusScope {
    id: list

    required property Workbench app
    readonly property ApprovalQueue queue: app.queue
    readonly property Item focused: Window.activeFocusItem

    signal emptied

    function select(index: int): void {
        const card = cards.itemAt(Math.max(0, Math.min(index, cards.count - 1))) as ApprovalCard;
        if (card) {
            card.select();
            scrollTo(card);
        } else {
            emptied();
        }
    }

    function scrollTo(item: Item): void {
        column.forceLayout();
        const top = item.mapToItem(column, 0, 0).y;
        scroller.contentY = Math.min(top, Math.max(scroller.contentY, top + item.height + 12 - scroller.height));
    }

    onFocusedChanged: if (focused && cardScope.activeFocus) scrollTo(focused)
    Keys.onPressed: (event) => {
        if (event.matches(StandardKey.SelectAll))
            queue.tickAll(true);
        else if (event.modifiers === Qt.AltModifier && event.key === Qt.Key_B && batch.visible)
            batch.select();
    }

    EmptyState {
        anchors.centerIn: parent
        visible: list.queue.count === 0
        glyph: "bell"
        title: list.app.connection.online ? qsTr("Nothing waits for you") : qsTr("No daemon is connected")
        detail: qsTr("When a policy says to ask, the action stops here. No answer means deny.")
    }
    ColumnLayout {
        anchors.fill: parent
        spacing: 0

        FocusScope {
            id: cardScope

            Layout.fillWidth: true
            Layout.fillHeight: true

            Scroller {
                id: scroller

                objectName: "cardScroller"
                anchors.fill: parent
                contentHeight: column.height + 12

                Column {
                    id: column

                    x: 12
                    width: parent.width - 24
                    spacing: 8

                    Repeater {
                        id: cards

                        model: list.queue
                        onItemRemoved: (index, item) => {
                            if (item.activeFocus)
                                list.select(index);
                        }

                        ApprovalCard {
                            id: card

                            required property int index

                            width: column.width
                            queue: list.queue
                            onRunRequested: approval.kind === "gate" ? list.app.workflows.show(approval.runId, approval.node)
                                                                     : list.app.showRun(approval.runId)
                            onHeightChanged: if (activeFocus) list.scrollTo(card)
                            Keys.onUpPressed: list.select(index - 1)
                            Keys.onDownPressed: list.select(index + 1)

                            Connections {
                                target: card.approval

                                function onWanted(): void {
                                    list.scrollTo(card);
                                }
                            }
                        }
                    }
                }
            }
        }
        BatchBar {
            id: batch

            Layout.fillWidth: true
            queue: list.queue
            onVisibleChanged: if (!visible && list.activeFocus && !cardScope.activeFocus) list.select(0)
        }
        PlainText {
            objectName: "queueKeys"
            Layout.fillWidth: true
            visible: list.activeFocus
            padding: 8
            horizontalAlignment: Text.AlignHCenter
            wrapMode: Text.Wrap
            text: qsTr("Alt+A allow · Alt+D deny · Alt+N note · Arrows move and fold · Space selects · Alt+B batch · Esc leaves")
            color: Theme.muted
            font.pixelSize: Theme.small
        }
    }
}
