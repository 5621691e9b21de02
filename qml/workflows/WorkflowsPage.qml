import QtQuick
import Nodgate

FocusScope {
    id: page

    required property Workbench app

    objectName: "workflowsPage"
    focus: true

    WorkflowIndex {
        anchors.fill: parent
        visible: !page.app.workflows.isOpen
        focus: visible
        app: page.app
    }
    WorkflowView {
        anchors.fill: parent
        visible: page.app.workflows.isOpen
        focus: visible
        app: page.app
    }
    DropArea {
        anchors.fill: parent
        onDropped: (drop) => drop.hasUrls && page.app.workflows.checkUrl(drop.urls[0])
    }
}
