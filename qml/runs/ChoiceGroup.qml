pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

GridLayout {
    id: group

    required property RowModel choices
    required property string chosenKey
    property bool roomy: true
    property bool brief: false

    signal picked(key: string)

    columns: (roomy ? 2 : 1) + (brief ? 1 : 0)
    rowSpacing: 8
    columnSpacing: 8
    Accessible.role: Accessible.Grouping

    Repeater {
        model: group.choices

        ChoiceCard {
            objectName: group.objectName + ":" + key
            Layout.fillWidth: true
            Layout.fillHeight: true
            Layout.preferredWidth: 1
            brief: group.brief
            current: key === group.chosenKey
            onClicked: group.picked(key)
        }
    }
}
