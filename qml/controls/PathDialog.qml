pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Controls.Basic
import QtQuick.Layouts
import Nodgate

// Picks a folder, a file, or where to save one. It is not modal: a click outside closes it.
Popup {
    id: dialog

    required property string title
    property int mode: PathPicker.OpenFolder

    signal picked(path: string)

    function openAt(path: string): void {
        picker.path = path;
        open();
        input.forceActiveFocus();
    }

    function accept(): void {
        close();
        picked(picker.path);
    }

    x: Math.round((parent.width - width) / 2)
    y: 64
    width: Math.min(parent.width - 24, 560)
    height: 440
    margins: 12
    padding: 16
    focus: true

    background: Rectangle {
        radius: Theme.radius + 3
        color: Theme.raised
        border.color: Theme.strongLine
    }

    PathPicker {
        id: picker

        mode: dialog.mode
    }
    ColumnLayout {
        objectName: "pathDialog"
        anchors.fill: parent
        spacing: 10
        Accessible.role: Accessible.Dialog
        Accessible.name: dialog.title

        PlainText {
            text: dialog.title
            font.pixelSize: Theme.large
            font.weight: Font.DemiBold
        }
        LineInput {
            id: input

            objectName: "pathInput"
            Layout.fillWidth: true
            text: picker.path
            Accessible.name: qsTr("Path")
            onTextEdited: picker.path = text
            onAccepted: {
                if (picker.acceptable && !picker.replaces)
                    dialog.accept();
            }
        }
        RowList {
            id: list

            Layout.fillWidth: true
            Layout.fillHeight: true
            model: picker

            delegate: ListRow {
                id: entry

                required property int index
                required property string name
                required property string glyph

                objectName: "entry:" + name
                width: list.width
                height: 28
                horizontalPadding: 10
                cornerRadius: Theme.radius
                text: name
                onClicked: picker.choose(index)

                contentItem: RowLayout {
                    spacing: 8

                    Icon {
                        name: entry.glyph
                        color: Theme.muted
                    }
                    PlainText {
                        Layout.fillWidth: true
                        text: entry.name
                    }
                }
            }
        }
        RowLayout {
            spacing: 8

            PlainText {
                Layout.fillWidth: true
                text: picker.replaces ? qsTr("This file exists already.") : ""
                color: Theme.warn
            }
            ActionButton {
                objectName: "cancelPath"
                text: qsTr("Cancel")
                flat: true
                onClicked: dialog.close()
            }
            ActionButton {
                objectName: "acceptPath"
                enabled: picker.acceptable
                text: picker.replaces ? qsTr("Replace")
                    : dialog.mode === PathPicker.SaveFile ? qsTr("Save") : qsTr("Choose")
                primary: true
                onClicked: dialog.accept()
            }
        }
    }
}
