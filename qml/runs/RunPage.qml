import QtQuick
import Nodgate

Item {
    id: page

    required property Workbench app
    readonly property CurrentRun run: app.run
    readonly property bool narrow: width < 680
    readonly property int tabPadding: run.browser.present && width < 520 ? 5 : 10

    RunHeader {
        id: header

        x: 16
        y: 12
        width: parent.width - 32
        app: page.app
        narrow: page.narrow
    }
    Row {
        id: tabs

        x: 6
        anchors.top: header.bottom
        anchors.topMargin: 6
        spacing: 2
        Accessible.role: Accessible.PageTabList

        PageTab {
            objectName: "activityTab"
            text: qsTr("Activity")
            horizontalPadding: page.tabPadding
            glyph: page.narrow ? "" : "activity"
            current: page.run.tab === CurrentRun.ActivityTab
            onClicked: page.run.tab = CurrentRun.ActivityTab
        }
        PageTab {
            objectName: "terminalTab"
            text: qsTr("Terminal")
            horizontalPadding: page.tabPadding
            glyph: page.narrow ? "" : "terminal"
            current: page.run.tab === CurrentRun.TerminalTab
            onClicked: page.run.tab = CurrentRun.TerminalTab
        }
        PageTab {
            objectName: "changesTab"
            text: page.run.changedFiles > 0 ? qsTr("Changes (%1)").arg(page.run.changedFiles) : qsTr("Changes")
            horizontalPadding: page.tabPadding
            glyph: page.narrow ? "" : "changes"
            current: page.run.tab === CurrentRun.ChangesTab
            onClicked: page.run.tab = CurrentRun.ChangesTab
        }
        PageTab {
            objectName: "checkpointsTab"
            text: qsTr("Checkpoints")
            horizontalPadding: page.tabPadding
            glyph: page.narrow ? "" : "checkpoint"
            current: page.run.tab === CurrentRun.CheckpointsTab
            onClicked: page.run.tab = CurrentRun.CheckpointsTab
        }
        PageTab {
            objectName: "receiptsTab"
            text: qsTr("Receipts")
            horizontalPadding: page.tabPadding
            glyph: page.narrow ? "" : "lock"
            current: page.run.tab === CurrentRun.ReceiptsTab
            onClicked: page.run.tab = CurrentRun.ReceiptsTab
        }
        PageTab {
            objectName: "browserTab"
            visible: page.run.browser.present
            text: qsTr("Browser")
            horizontalPadding: page.tabPadding
            glyph: page.narrow ? "" : "globe"
            current: page.run.tab === CurrentRun.BrowserTab
            onClicked: page.run.tab = CurrentRun.BrowserTab
        }
    }
    Divider {
        id: rule

        anchors.top: tabs.bottom
        width: parent.width
    }
    // Below the tabs, which then stay where they are.
    BrowserHolder {
        id: holder

        anchors.top: rule.bottom
        width: parent.width
        visible: page.run.browser.takenOver && page.run.tab !== CurrentRun.BrowserTab
        browser: page.run.browser
        hint: qsTr("The agent waits until you hand it back.")
    }
    Item {
        anchors.top: holder.visible ? holder.bottom : rule.bottom
        anchors.bottom: parent.bottom
        width: parent.width

        LazyPage {
            visible: page.run.tab === CurrentRun.ActivityTab
            app: page.app
            file: "runs/ActivityTab.qml"
        }
        TerminalPane {
            anchors.fill: parent
            visible: page.run.tab === CurrentRun.TerminalTab
            app: page.app
        }
        LazyPage {
            visible: page.run.tab === CurrentRun.ChangesTab
            app: page.app
            file: "runs/ChangesTab.qml"
        }
        LazyPage {
            visible: page.run.tab === CurrentRun.CheckpointsTab
            app: page.app
            file: "review/CheckpointsView.qml"
        }
        LazyPage {
            visible: page.run.tab === CurrentRun.ReceiptsTab
            app: page.app
            file: "runs/ReceiptsTab.qml"
        }
        LazyPage {
            visible: page.run.tab === CurrentRun.BrowserTab
            app: page.app
            file: "browser/BrowserTab.qml"
        }
    }
}
