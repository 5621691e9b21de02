import QtQuick
import QtQuick.Layouts
import Nodgate

Rectangle {
    id: bar

    // {title, flags}, and `viewed` where the file can be marked.
    required property var heading
    // One line, with no flags.
    property bool brief: false

    signal viewedToggled

    implicitHeight: top.height + (remarks.remarks.length > 0 ? remarks.height + 8 : 0)
    color: Theme.panel

    Divider {
        width: bar.width
    }
    RowLayout {
        id: top

        x: 16
        width: bar.width - 30

        PlainText {
            Layout.fillWidth: true
            topPadding: 9
            bottomPadding: 9
            wrapMode: bar.brief ? Text.NoWrap : Text.WrapAnywhere
            elide: bar.brief ? Text.ElideMiddle : Text.ElideNone
            text: bar.heading ? bar.heading.title : ""
            font.family: Theme.mono
            font.pixelSize: Theme.body - 1
            font.bold: true
        }
        CheckMark {
            objectName: "viewed"
            visible: bar.heading && bar.heading.viewed !== undefined
            focusPolicy: Qt.NoFocus
            text: qsTr("Viewed")
            ticked: visible && bar.heading.viewed === true
            onClicked: bar.viewedToggled()
        }
    }
    RemarkList {
        id: remarks

        x: 16
        y: top.height
        width: bar.width - 30
        remarks: bar.heading && !bar.brief ? bar.heading.flags : []
    }
}
