pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

// The request as it would leave. The frame keeps the agent's text apart from nodgate's own words.
Rectangle {
    id: box

    required property Approval approval
    // Of {name, tab, text}.
    readonly property var pages: approval.pages
    property int page: 0

    visible: pages.length > 0
    height: column.height + 2
    radius: Theme.radius
    color: Theme.panel
    border.color: Theme.line

    Column {
        id: column

        x: 1
        y: 1
        width: parent.width - 2

        Row {
            width: parent.width
            clip: true

            Repeater {
                model: box.pages

                PageTab {
                    required property int index
                    required property var modelData

                    objectName: modelData.name
                    height: 26
                    horizontalPadding: 8
                    textSize: Theme.small
                    text: modelData.tab
                    current: box.page === index
                    onClicked: box.page = index
                }
            }
        }
        Divider {
            width: parent.width
        }
        BoundedBox {
            id: view

            width: parent.width
            most: box.approval.single ? 220 : 102
            Accessible.name: qsTr("Payload")

            SelectableText {
                objectName: "payload"
                width: parent.width
                padding: 8
                rightPadding: 0
                activeFocusOnTab: false
                wrapMode: box.approval.single || box.approval.kind === "message" ? TextEdit.Wrap : TextEdit.WrapAnywhere
                text: box.pages.length > 0 ? box.pages[box.page].text : ""
                font.family: Theme.mono
                font.pixelSize: Theme.small
            }
        }
        // Blank lines could make a long payload look short.
        PlainText {
            objectName: "payloadGoesOn"
            width: parent.width
            padding: 8
            topPadding: 4
            bottomPadding: 5
            visible: view.interactive || box.approval.truncated
            wrapMode: Text.Wrap
            text: !box.approval.truncated ? qsTr("There is more: scroll to read all of it.")
                : box.approval.kind === "gate" ? qsTr("Only its start is shown, and Allow signs all %1. The workflow's page has the rest.").arg(box.approval.bodySize)
                : qsTr("Only its start is shown. Allow sends all %1.").arg(box.approval.bodySize)
            color: Theme.warn
            font.pixelSize: Theme.small
        }
    }
}
