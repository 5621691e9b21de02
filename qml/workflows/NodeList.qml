pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

RowList {
    id: list

    required property WorkflowNodes nodes
    readonly property int selected: nodes.selected

    signal entered

    objectName: "nodeList"
    activeFocusOnTab: true
    ringed: false
    model: visible ? nodes : null
    Accessible.name: qsTr("The workflow's nodes")
    onSelectedChanged: positionViewAtIndex(selected, ListView.Contain)
    onHeightChanged: positionViewAtIndex(selected, ListView.Contain)
    onCountChanged: positionViewAtIndex(selected, ListView.Contain)
    Keys.onUpPressed: nodes.selected = Math.max(selected - 1, 0)
    Keys.onDownPressed: nodes.selected = Math.min(selected + 1, count - 1)
    Keys.onReturnPressed: entered()
    Keys.onEnterPressed: entered()

    delegate: ListRow {
        id: row

        required property int index
        required property string name
        required property string chain
        required property string identity
        required property string glyph
        required property string word
        required property int tone

        objectName: "nodeRow:" + name
        width: list.width
        height: 36
        focusPolicy: Qt.NoFocus
        current: index === list.selected
        ringed: list.activeFocus && index === Math.max(list.selected, 0)
        text: qsTr("%1: %2").arg(name).arg(word)
        onClicked: {
            list.nodes.selected = index;
            list.forceActiveFocus();
        }
        onDoubleClicked: list.entered()

        contentItem: RowLayout {
            spacing: 10

            Badge {
                Layout.preferredWidth: 84
                filled: false
                glyph: row.glyph
                word: row.word
                tone: row.tone
            }
            PlainText {
                Layout.preferredWidth: list.width / 5
                text: row.name
                font.weight: Font.Medium
            }
            PlainText {
                Layout.fillWidth: true
                text: row.chain
                color: Theme.muted
                font.pixelSize: Theme.body - 1
            }
            PlainText {
                visible: list.width > 680
                text: row.identity
                color: Theme.muted
                font.pixelSize: Theme.body - 1
            }
        }
    }
}
