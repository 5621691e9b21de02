pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

ColumnLayout {
    id: more

    required property RunOptions options
    property bool expanded: false

    spacing: 6

    ListRow {
        id: disclosure

        objectName: "more"
        implicitHeight: 28
        horizontalPadding: 6
        cornerRadius: Theme.radius
        text: more.options.setCount > 0 ? qsTr("More (%1 set)").arg(more.options.setCount) : qsTr("More")
        onClicked: more.expanded = !more.expanded

        contentItem: RowLayout {
            Icon {
                name: "chevron"
                color: Theme.muted
                rotation: more.expanded ? 90 : 0
            }
            PlainText {
                text: disclosure.text
            }
        }
    }
    CheckMark {
        objectName: "uncommitted"
        visible: more.expanded
        text: qsTr("Start from my uncommitted changes")
        ticked: more.options.uncommitted
        onClicked: more.options.uncommitted = !more.options.uncommitted
    }
    CheckMark {
        objectName: "disposable"
        visible: more.expanded
        text: qsTr("Disposable: its files go when it ends, its diff stays")
        ticked: more.options.disposable
        onClicked: more.options.disposable = !more.options.disposable
    }
    CheckMark {
        objectName: "ownTools"
        visible: more.expanded
        text: qsTr("Give the agent nodgate's MCP tools")
        ticked: more.options.mcp
        onClicked: more.options.mcp = !more.options.mcp
    }
    Repeater {
        model: more.options

        RowLayout {
            id: field

            required property int index
            required property string key
            required property string title
            required property string hint
            required property bool applies
            required property string value

            visible: more.expanded && applies
            spacing: 8

            PlainText {
                Layout.preferredWidth: 116
                Layout.alignment: Qt.AlignTop
                Layout.topMargin: 8
                text: field.title
                color: Theme.muted
            }
            TextBox {
                objectName: "option:" + field.key
                Layout.fillWidth: true
                Layout.preferredWidth: 1
                placeholderText: field.hint
                text: field.value
                Accessible.name: field.title
                onTextChanged: more.options.setText(field.index, text)
            }
        }
    }
}
