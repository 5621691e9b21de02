pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

Sheet {
    id: sheet

    required property Workbench app

    y: 32
    onAboutToShow: {
        app.palette.refresh();
        list.forceActiveFocus();
    }

    ColumnLayout {
        objectName: "shortcuts"
        anchors.fill: parent
        spacing: 10
        Accessible.role: Accessible.Dialog
        Accessible.name: heading.text

        PlainText {
            id: heading

            text: qsTr("Keyboard shortcuts")
            font.pixelSize: Theme.large
            font.weight: Font.DemiBold
        }
        Hint {
            text: qsTr("These work in a terminal too, where every other key goes to the agent. Elsewhere Tab moves on, and Space presses a button.")
        }
        RowList {
            id: list

            Layout.fillWidth: true
            Layout.preferredHeight: Math.min(count * 28, sheet.parent.height - 180)
            ringed: false
            model: sheet.app.palette.shortcuts
            Accessible.name: heading.text

            delegate: RowLayout {
                id: row

                required property string title
                required property string note

                width: list.width - 14
                height: 28

                PlainText {
                    Layout.fillWidth: true
                    text: row.title
                }
                KeyCap {
                    text: row.note
                }
            }
        }
    }
}
