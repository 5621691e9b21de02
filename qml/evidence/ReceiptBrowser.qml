pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

Item {
    id: view

    required property ReceiptList receipts
    readonly property bool wide: width > 760

    RowList {
        id: list

        readonly property int selected: view.receipts.selected

        objectName: "receipts"
        width: view.wide ? Math.round(parent.width * 0.52) : parent.width
        height: view.wide ? parent.height : Math.round(parent.height * 0.45)
        activeFocusOnTab: true
        model: view.receipts
        Accessible.name: qsTr("Receipts")
        onSelectedChanged: positionViewAtIndex(selected, ListView.Contain)
        onHeightChanged: positionViewAtIndex(selected, ListView.Contain)
        Keys.onUpPressed: view.receipts.selected = Math.max(selected - 1, 0)
        Keys.onDownPressed: view.receipts.selected = Math.min(selected + 1, count - 1)

        delegate: ReceiptRow {
            width: list.width
            current: index === list.selected
            onClicked: {
                view.receipts.selected = index;
                list.forceActiveFocus();
            }
        }
    }
    ReceiptFields {
        x: view.wide ? list.width : 0
        y: view.wide ? 0 : list.height
        width: parent.width - x
        height: parent.height - y
        fields: view.receipts.fields
    }
}
