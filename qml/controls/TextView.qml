pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

RowList {
    id: list

    topMargin: 10
    bottomMargin: 10
    reuseItems: true
    activeFocusOnTab: true
    Keys.onUpPressed: flick(0, 600)
    Keys.onDownPressed: flick(0, -600)

    delegate: PlainText {
        required property string line

        width: list.width
        leftPadding: 16
        rightPadding: 16
        wrapMode: Text.WrapAnywhere
        text: line
        font.family: Theme.mono
        font.pixelSize: Theme.body - 1
    }
}
