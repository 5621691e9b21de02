pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

FocusScope {
    id: panel

    required property Workbench app
    readonly property ApprovalQueue queue: app.queue
    readonly property ApprovalRecords records: queue.records
    // What had the keyboard before the user came here.
    property Item before

    function enter(view: int): void {
        if (!activeFocus)
            before = Window.activeFocusItem;
        app.layout.queueOpen = true;
        records.view = view;
        if (view !== ApprovalRecords.Waiting)
            (view === ApprovalRecords.History ? history : grants).forceActiveFocus();
        else if (queue.count > 0)
            cards.select(0);
        else
            waitingTab.forceActiveFocus(Qt.ShortcutFocusReason);
    }

    function leave(): void {
        focus = false;
        if (before && before.visible)
            before.forceActiveFocus();
    }

    objectName: "approvals"
    Keys.onEscapePressed: leave()

    Connections {
        target: panel.app.commands

        function onRequested(id: string): void {
            if (id === "approvals" || id === "approvalHistory" || id === "grants")
                panel.enter(id === "approvals" ? ApprovalRecords.Waiting
                          : id === "grants" ? ApprovalRecords.Grants : ApprovalRecords.History);
        }
    }
    HoverHandler {
        onHoveredChanged: panel.queue.held = hovered
    }
    Rectangle {
        anchors.fill: parent
        color: Theme.panel
    }
    ColumnLayout {
        anchors.fill: parent
        spacing: 0

        RowLayout {
            Layout.leftMargin: 6
            Layout.rightMargin: 12
            Layout.topMargin: 8
            spacing: 0

            PageTab {
                id: waitingTab

                objectName: "waitingTab"
                horizontalPadding: 7
                text: qsTr("Approvals")
                current: panel.records.view === ApprovalRecords.Waiting
                onClicked: panel.records.view = ApprovalRecords.Waiting
            }
            PageTab {
                objectName: "historyTab"
                horizontalPadding: 7
                text: qsTr("History")
                current: panel.records.view === ApprovalRecords.History
                onClicked: panel.records.view = ApprovalRecords.History
            }
            PageTab {
                objectName: "grantsTab"
                horizontalPadding: 7
                text: qsTr("Grants")
                current: panel.records.view === ApprovalRecords.Grants
                onClicked: panel.records.view = ApprovalRecords.Grants
            }
            Item {
                Layout.fillWidth: true
            }
            Badge {
                objectName: "waitingCount"
                visible: panel.queue.waiting > 0
                glyph: panel.width < 340 ? "" : "bell"
                word: qsTr("%1 waiting").arg(panel.queue.waiting)
                tone: Tone.Warn
            }
        }
        Divider {
            Layout.fillWidth: true
            Layout.bottomMargin: history.visible ? 0 : 10
        }
        Callout {
            objectName: "recordsProblem"
            Layout.fillWidth: true
            Layout.margins: 12
            text: panel.records.problem
        }
        CardList {
            id: cards

            Layout.fillWidth: true
            Layout.fillHeight: true
            visible: panel.records.view === ApprovalRecords.Waiting
            enabled: visible
            app: panel.app
            onEmptied: panel.leave()
        }
        LazyPage {
            id: history

            anchors.fill: undefined
            Layout.fillWidth: true
            Layout.fillHeight: true
            visible: panel.records.view === ApprovalRecords.History
            app: panel.app
            file: "approvals/HistoryList.qml"
        }
        LazyPage {
            id: grants

            anchors.fill: undefined
            Layout.fillWidth: true
            Layout.fillHeight: true
            visible: panel.records.view === ApprovalRecords.Grants
            app: panel.app
            file: "approvals/GrantList.qml"
        }
    }
}
