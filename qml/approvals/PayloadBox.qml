import QtQuick
import Nodgate

// The request as it would leave. The frame keeps the agent's text apart from nodgate's own words.
Rectangle {
    id: box

    required property Approval approval
    property bool showsBody: approval.body !== "" || approval.head === ""

    height: 132 + (cut.visible ? cut.height : 0)
    radius: Theme.radius
    color: Theme.panel
    border.color: Theme.line

    Row {
        id: tabs

        x: 1
        y: 1

        PageTab {
            objectName: "bodyTab"
            height: 28
            textSize: Theme.small
            text: qsTr("Body, %1").arg(box.approval.bodySize)
            current: box.showsBody
            onClicked: box.showsBody = true
        }
        PageTab {
            objectName: "headTab"
            visible: box.approval.head !== ""
            height: 28
            textSize: Theme.small
            text: qsTr("URL and headers")
            current: !box.showsBody
            onClicked: box.showsBody = false
        }
    }
    Divider {
        anchors.top: tabs.bottom
        width: parent.width
    }
    Scroller {
        x: 1
        anchors.top: tabs.bottom
        anchors.topMargin: 1
        width: parent.width - 2
        height: 101
        contentHeight: payload.height

        SelectableText {
            id: payload

            objectName: "payload"
            width: parent.width
            padding: 10
            topPadding: 8
            wrapMode: TextEdit.WrapAnywhere
            text: box.showsBody ? box.approval.body : box.approval.head
            font.family: Theme.mono
            font.pixelSize: Theme.small
        }
    }
    PlainText {
        id: cut

        anchors.bottom: parent.bottom
        width: parent.width
        padding: 10
        topPadding: 4
        visible: box.approval.truncated
        wrapMode: Text.Wrap
        text: qsTr("Only the body's start is shown. Allow sends all %1.").arg(box.approval.bodySize)
        color: Theme.warn
        font.pixelSize: Theme.small
    }
}
