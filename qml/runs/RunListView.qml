pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

// One stop for Tab. The arrows show other runs, and Enter gives the page the keyboard.
RowList {
    id: list

    required property Workbench app
    readonly property RunRows rows: app.rows
    readonly property string shownRun: app.page === Workbench.RunPage ? app.run.runId : ""

    function browse(steps: int): void {
        app.browseRun(rows.neighbour(shownRun, steps));
    }

    function offerMenu(run: string, rowY: real): void {
        app.browseRun(run);
        menu.y = rowY - contentY + 32;
        menu.open("runs/RunRowMenu.qml");
    }

    objectName: "runList"
    opacity: app.connection.online ? 1 : 0.6
    activeFocusOnTab: true
    ringed: rows.rowOf(shownRun) < 0
    model: rows
    Accessible.name: qsTr("Runs")
    Keys.onUpPressed: browse(-1)
    Keys.onDownPressed: browse(1)
    Keys.onReturnPressed: app.showRun(shownRun)
    Keys.onEnterPressed: app.showRun(shownRun)
    Keys.onMenuPressed: offerMenu(shownRun, itemAtIndex(rows.rowOf(shownRun))?.y ?? contentY)
    onShownRunChanged: {
        if (rows.rowOf(shownRun) >= 0)
            positionViewAtIndex(rows.rowOf(shownRun), ListView.Contain);
    }

    delegate: RunRow {
        width: list.width
        current: runId === list.shownRun
        focused: current && list.activeFocus && list.Window.activeFocusItem === list
        onChosen: list.app.showRun(runId)
        onToggled: list.rows.toggleGroup(group)
        onMenuWanted: list.offerMenu(runId, y)
    }

    LazyPopup {
        id: menu

        app: list.app
    }
    ActionButton {
        objectName: "needsYouAbove"
        anchors.horizontalCenter: parent.horizontalCenter
        y: 4
        height: 26
        visible: list.rows.needing > 0 && list.contentY - list.originY > 32
        focusPolicy: Qt.NoFocus
        text: qsTr("Needs you: %1").arg(list.rows.needing)
        glyph: "step_up"
        ink: Theme.warn
        onClicked: list.positionViewAtBeginning()
    }
    PlainText {
        anchors.horizontalCenter: parent.horizontalCenter
        y: 24
        visible: list.count === 0 && list.app.page !== Workbench.NoPage
        text: list.app.runs.count === 0 ? qsTr("No runs yet") : qsTr("No run matches")
        color: Theme.muted
    }
}
