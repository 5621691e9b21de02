pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

// The selected node: what it runs, its attempts, its artifacts and who has signed them.
Rectangle {
    id: panel

    required property Workbench app
    readonly property NodeDetail node: app.workflows.node

    objectName: "nodePanel"
    color: Theme.canvas

    Divider {
        width: panel.x > 0 ? 1 : parent.width
        height: panel.x > 0 ? parent.height : 1
    }
    RowLayout {
        id: head

        x: 16
        y: 8
        width: parent.width - 24
        spacing: 8

        PlainText {
            objectName: "nodeName"
            Layout.fillWidth: true
            Layout.maximumWidth: Math.ceil(implicitWidth)
            text: panel.node.name
            font.pixelSize: Theme.large
            font.weight: Font.DemiBold
        }
        Badge {
            glyph: panel.node.state.glyph
            word: panel.node.state.word
            tone: panel.node.state.tone
        }
        PlainText {
            Layout.fillWidth: true
            text: panel.node.state.text
            color: Theme.muted
            font.pixelSize: Theme.body - 1
        }
        GlyphButton {
            objectName: "closeNode"
            text: qsTr("Close")
            glyph: "cross"
            onClicked: panel.app.workflows.nodes.selected = -1
        }
    }
    Scroller {
        anchors.top: head.bottom
        anchors.bottom: parent.bottom
        width: parent.width
        contentHeight: column.height + 20

        ColumnLayout {
            id: column

            x: 16
            y: 4
            width: parent.width - 32
            spacing: 6

            SelectableText {
                Layout.fillWidth: true
                Layout.bottomMargin: 4
                visible: text !== ""
                text: panel.node.task
            }
            Callout {
                objectName: "nodeError"
                Layout.fillWidth: true
                text: panel.node.error

                GlyphButton {
                    visible: panel.node.attempts.count > 0
                    text: qsTr("Show its run")
                    glyph: "terminal"
                    onClicked: panel.app.workflows.showNodeRun()
                }
            }
            ActionButton {
                objectName: "goToCard"
                Layout.bottomMargin: 4
                visible: panel.node.asks
                text: qsTr("Go to the waiting approvals")
                glyph: "bell"
                ink: Theme.warn
                onClicked: panel.app.commands.run("approvals")
            }
            Repeater {
                model: panel.node.facts

                RowLayout {
                    id: fact

                    required property string title
                    required property string detail

                    PlainText {
                        Layout.preferredWidth: 56
                        Layout.alignment: Qt.AlignTop
                        text: fact.title
                        color: Theme.muted
                        font.pixelSize: Theme.body - 1
                    }
                    SelectableText {
                        Layout.fillWidth: true
                        text: fact.detail
                        font.pixelSize: Theme.body - 1
                    }
                }
            }
            NodeSection {
                objectName: "attempts"
                title: qsTr("Runs")
                entries: panel.node.attempts
                action: qsTr("Show the run of %1")
                onChosen: (key, name) => panel.app.showRun(key)
            }
            NodeSection {
                objectName: "inputs"
                title: qsTr("Inputs")
                entries: panel.node.inputs
                action: qsTr("View or save %1")
                onChosen: (key, name) => panel.node.view(key, name)
            }
            NodeSection {
                objectName: "outputs"
                title: qsTr("Outputs")
                entries: panel.node.outputs
                action: qsTr("View or save %1")
                onChosen: (key, name) => panel.node.view(key, name)
            }
            NodeSection {
                objectName: "signatures"
                title: qsTr("Signed approvals")
                entries: panel.node.signatures
                action: qsTr("%1: view what was signed")
                onChosen: (key, name) => panel.node.view(key, "")
            }
        }
    }
}
