import QtQuick
import QtQuick.Layouts
import Nodgate

// The sidebar's way to the workflows, which says whether any needs the user.
ListRow {
    id: link

    required property Workbench app
    readonly property var summary: app.workflows.summary

    objectName: "showWorkflows"
    implicitHeight: 32
    horizontalPadding: app.layout.listOpen ? 10 : 8
    cornerRadius: Theme.radius
    current: app.page === Workbench.WorkflowsPage
    text: `${qsTr("Workflows")} ${summary.word}`
    tip: `${text} (${app.commands.keysOf("workflows")})`
    onClicked: app.commands.run("workflows")

    contentItem: RowLayout {
        spacing: 6

        Icon {
            name: "workflow"
            color: link.summary.word === "" && link.current ? Theme.accent : Theme.colorOf(link.summary.tone)
        }
        PlainText {
            Layout.fillWidth: true
            visible: link.app.layout.listOpen
            text: qsTr("Workflows")
            font.weight: Font.Medium
        }
        PlainText {
            visible: link.app.layout.listOpen
            text: link.summary.word
            color: Theme.colorOf(link.summary.tone)
            font.pixelSize: Theme.small
        }
    }
}
