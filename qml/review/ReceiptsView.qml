pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

ColumnLayout {
    id: view

    required property ReceiptChain chain
    required property bool sealed
    readonly property bool wide: width > 760

    spacing: 0

    RowLayout {
        Layout.margins: 11
        Layout.leftMargin: 16
        Layout.rightMargin: 16

        PlainText {
            Layout.fillWidth: true
            text: qsTr("%1 signed receipts, each linked to the last").arg(view.chain.count)
            color: Theme.muted
            font.pixelSize: Theme.body - 1
        }
        Badge {
            objectName: "sealState"
            glyph: view.sealed ? "lock" : "clock"
            word: view.sealed ? qsTr("Sealed") : qsTr("Not sealed yet")
            tone: view.sealed ? Tone.Good : Tone.Neutral
        }
    }
    Divider {
        Layout.fillWidth: true
    }
    Item {
        Layout.fillWidth: true
        Layout.fillHeight: true

        RowList {
            id: list

            readonly property int selected: view.chain.selected

            objectName: "receipts"
            width: view.wide ? Math.round(parent.width * 0.52) : parent.width
            height: view.wide ? parent.height : Math.round(parent.height * 0.45)
            activeFocusOnTab: true
            model: view.chain
            Accessible.name: qsTr("Receipts")
            onSelectedChanged: positionViewAtIndex(selected, ListView.Contain)
            Keys.onUpPressed: view.chain.selected = Math.max(selected - 1, 0)
            Keys.onDownPressed: view.chain.selected = Math.min(selected + 1, count - 1)

            delegate: ReceiptRow {
                width: list.width
                current: index === list.selected
                onClicked: {
                    view.chain.selected = index;
                    list.forceActiveFocus();
                }
            }
        }
        ReceiptFields {
            x: view.wide ? list.width : 0
            y: view.wide ? 0 : list.height
            width: parent.width - x
            height: parent.height - y
            fields: view.chain.fields
        }
    }
}
