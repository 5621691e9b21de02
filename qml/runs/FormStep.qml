import QtQuick
import QtQuick.Layouts
import Nodgate

// A numbered step of the form. Children go below its title.
RowLayout {
    id: step

    property int number
    property string title
    property bool last: false
    default property alias content: body.data

    spacing: 14

    ColumnLayout {
        Layout.fillWidth: false
        Layout.alignment: Qt.AlignTop
        spacing: 6

        Rectangle {
            implicitWidth: 24
            implicitHeight: 24
            radius: 12
            color: Theme.selection

            PlainText {
                anchors.centerIn: parent
                text: step.number.toString()
                color: Theme.accent
                font.pixelSize: Theme.body - 1
                font.weight: Font.DemiBold
            }
        }
        Divider {
            Layout.fillHeight: true
            Layout.alignment: Qt.AlignHCenter
            Layout.bottomMargin: 6
            visible: !step.last
        }
    }
    ColumnLayout {
        id: body

        Layout.bottomMargin: 20
        spacing: 8

        PlainText {
            Layout.fillWidth: true
            Layout.topMargin: 3
            Layout.bottomMargin: 2
            text: step.title
            font.pixelSize: Theme.large
            font.weight: Font.DemiBold
        }
    }
}
