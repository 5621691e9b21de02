import QtQuick
import Nodgate

// One workflow: its graph or the list of its nodes, beside the selected node; or its receipts.
FocusScope {
    id: view

    required property Workbench app
    readonly property Workflows workflows: app.workflows
    readonly property WorkflowNodes nodes: workflows.nodes
    readonly property bool narrow: width < 680

    function find(after: int): void {
        const row = nodes.search(search.text, after);
        search.missed = row < 0 && search.text !== "";
        if (row >= 0)
            nodes.selected = row;
    }

    Keys.onEscapePressed: nodes.selected >= 0 ? nodes.selected = -1 : workflows.close()

    WorkflowHeader {
        id: header

        x: 16
        y: 12
        width: parent.width - 32
        app: view.app
        narrow: view.narrow
    }
    Row {
        id: tabs

        x: 6
        anchors.top: header.bottom
        anchors.topMargin: 6
        spacing: 2
        Accessible.role: Accessible.PageTabList

        PageTab {
            objectName: "graphTab"
            text: qsTr("Graph")
            glyph: view.narrow ? "" : "workflow"
            current: view.workflows.tab === Workflows.GraphTab
            onClicked: view.workflows.tab = Workflows.GraphTab
        }
        PageTab {
            objectName: "nodesTab"
            text: qsTr("Nodes (%1)").arg(view.nodes.count)
            glyph: view.narrow ? "" : "bars"
            current: view.workflows.tab === Workflows.ListTab
            onClicked: view.workflows.tab = Workflows.ListTab
        }
        PageTab {
            objectName: "workflowReceiptsTab"
            visible: !view.workflows.preview
            text: qsTr("Receipts")
            glyph: view.narrow ? "" : "lock"
            current: view.workflows.tab === Workflows.ReceiptsTab
            onClicked: view.workflows.tab = Workflows.ReceiptsTab
        }
    }
    SearchInput {
        id: search

        property bool missed: false

        objectName: "nodeSearch"
        x: parent.width - width - 16
        anchors.verticalCenter: tabs.verticalCenter
        width: view.narrow ? 170 : 210
        height: 28
        visible: body.visible
        color: missed ? Theme.bad : Theme.text
        placeholderText: qsTr("Find a node or state")
        onTextChanged: view.find(-1)
        onAccepted: view.find(view.nodes.selected)
    }
    Divider {
        id: rule

        anchors.top: tabs.bottom
        width: parent.width
    }
    Item {
        id: body

        readonly property real restWidth: panel.visible && !view.narrow ? panel.x : width
        readonly property real restHeight: panel.visible && view.narrow ? panel.y : height

        anchors.top: rule.bottom
        anchors.bottom: parent.bottom
        width: parent.width
        visible: view.workflows.tab !== Workflows.ReceiptsTab

        GraphView {
            width: body.restWidth
            height: body.restHeight
            visible: view.workflows.tab === Workflows.GraphTab
            focus: visible
            room: Qt.size(body.width, body.height)
            nodes: view.nodes
            onEntered: view.workflows.showNodeRun()
        }
        NodeList {
            width: body.restWidth
            height: body.restHeight
            visible: view.workflows.tab === Workflows.ListTab
            focus: visible
            nodes: view.nodes
            onEntered: view.workflows.showNodeRun()
        }
        NodePanel {
            id: panel

            x: parent.width - width
            y: parent.height - height
            width: view.narrow ? parent.width : Math.round(Math.min(parent.width * 0.42, 420))
            height: view.narrow ? Math.round(parent.height / 2) : parent.height
            visible: view.nodes.selected >= 0
            app: view.app
        }
    }
    ReceiptsView {
        anchors.fill: body
        visible: !body.visible
        chain: view.workflows.receipts
        sealed: view.workflows.sealed
        onVerifyRequested: view.app.evidence.verifyRun(view.workflows.workflowId, true)
    }
    ArtifactSheet {
        app: view.app
    }
}
