pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

// Picks a folder, a file, or where to save one.
Sheet {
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

    height: 440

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
            Accessible.name: qsTr("Files and folders")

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
                objectName: "pathProblem"
                Layout.fillWidth: true
                elide: Text.ElideMiddle
                text: picker.problem || (picker.replaces ? qsTr("This file exists already.") : "")
                // While a file is being looked for, its absence is no mistake yet.
                color: dialog.mode === PathPicker.SaveFile ? Theme.warn : Theme.muted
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
