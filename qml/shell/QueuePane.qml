import QtQuick
import Nodgate

// The approvals, or folded away a rail that counts them.
Rectangle {
    id: pane

    required property Workbench app
    readonly property bool open: app.layout.queueOpen

    color: Theme.panel

    ApprovalPanel {
        anchors.fill: parent
        anchors.bottomMargin: 45
        visible: pane.open
        app: pane.app
    }
    Column {
        y: 20
        width: parent.width
        visible: !pane.open
        spacing: 4

        Icon {
            anchors.horizontalCenter: parent.horizontalCenter
            name: "bell"
            color: pane.app.queue.waiting > 0 ? Theme.warn : Theme.muted
        }
        PlainText {
            objectName: "railCount"
            anchors.horizontalCenter: parent.horizontalCenter
            text: pane.app.queue.waiting.toString()
            color: pane.app.queue.waiting > 0 ? Theme.warn : Theme.muted
            font.weight: Font.DemiBold
            Accessible.name: qsTr("%1 approvals wait").arg(text)
        }
    }
    Divider {
        y: parent.height - 45
        width: parent.width
    }
    CommandButton {
        x: parent.width - width - 8
        y: parent.height - height - 6
        app: pane.app
        command: "queue"
        text: pane.open ? qsTr("Hide the approvals until the next one") : qsTr("Show the approvals")
        glyph: "pane_right"
    }
}
