import QtQuick
import QtQuick.Controls.Basic
import Nodgate

AbstractButton {
    id: tab

    property string glyph
    property bool current: false
    property int textSize: Theme.body

    // Not the row's width, for the reason given in ActionButton.
    implicitWidth: (glyph !== "" ? contentItem.children[0].width + 6 : 0) + contentItem.children[1].implicitWidth
                   + leftPadding + rightPadding
    implicitHeight: 38
    horizontalPadding: 10
    hoverEnabled: true
    focusPolicy: Qt.TabFocus
    Accessible.role: Accessible.PageTab
    Accessible.name: text
    Accessible.selected: current

    contentItem: Row {
        spacing: 6

        Icon {
            anchors.verticalCenter: parent.verticalCenter
            visible: tab.glyph !== ""
            name: tab.glyph
            color: tab.current ? Theme.accent : Theme.muted
        }
        PlainText {
            anchors.verticalCenter: parent.verticalCenter
            text: tab.text
            color: tab.current || tab.hovered ? Theme.text : Theme.muted
            font.pixelSize: tab.textSize
            Accessible.ignored: true
        }
    }
    background: Rectangle {
        color: Theme.clear

        FocusRing {
            anchors.margins: 2
            visible: tab.visualFocus
        }
        Rectangle {
            anchors.bottom: parent.bottom
            width: parent.width
            height: 2
            visible: tab.current
            color: Theme.accent
        }
    }
}
