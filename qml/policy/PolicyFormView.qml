pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

Item {
    id: view

    required property PolicyForm form

    function reveal(row: int): void {
        list.forceLayout();
        if (row >= 0)
            list.positionViewAtIndex(row, ListView.Center);
    }

    function followFocus(): void {
        for (let item = list.focused; item; item = item.parent) {
            if (item.parent === list.contentItem)
                list.positionViewAtIndex((item as PolicyRow).index, ListView.Contain);
        }
    }

    Callout {
        id: obstacle

        objectName: "formObstacle"
        x: 16
        y: 10
        width: parent.width - 32
        text: view.form.obstacle
        tone: Tone.Warn
    }
    RowList {
        id: list

        // Tab can move the keyboard to a field that is out of view.
        readonly property Item focused: Window.activeFocusItem

        objectName: "policyForm"
        anchors.fill: parent
        anchors.topMargin: obstacle.visible ? obstacle.y + obstacle.height : 0
        // So that Tab, and a search of the page, reach every section.
        displayMarginBeginning: 2400
        displayMarginEnd: 2400
        keyNavigationEnabled: false
        model: view.form
        Accessible.name: qsTr("Policy form")
        onFocusedChanged: view.followFocus()
        onHeightChanged: view.followFocus()

        delegate: PolicyRow {
            width: list.width - 32
            enabled: view.form.obstacle === ""
            opacity: enabled ? 1 : 0.5
            form: view.form
            transform: Translate {
                x: 16
            }
        }
    }
    Connections {
        function onRuleAdded(row: int): void {
            list.forceLayout();
            list.positionViewAtIndex(row + 1, ListView.Contain);
            (list.itemAtIndex(row) as PolicyRow).takeFocus();
        }

        target: view.form
    }
}
