import QtQuick
import QtQuick.Layouts
import Nodgate

Sheet {
    id: sheet

    signal named(name: string)

    function accept(): void {
        if (save.enabled) {
            close();
            named(input.text);
        }
    }

    width: Math.min(parent.width - 24, 400)
    onAboutToShow: {
        input.forceActiveFocus();
        input.selectAll();
    }

    ColumnLayout {
        anchors.fill: parent
        spacing: 10
        Accessible.role: Accessible.Dialog
        Accessible.name: heading.text

        PlainText {
            id: heading

            text: qsTr("Save as a template")
            font.pixelSize: Theme.large
            font.weight: Font.DemiBold
        }
        LineInput {
            id: input

            objectName: "templateName"
            Layout.fillWidth: true
            placeholderText: qsTr("A name, such as Nightly fixes")
            Accessible.name: qsTr("The template's name")
            onAccepted: sheet.accept()
        }
        Row {
            Layout.alignment: Qt.AlignRight
            spacing: 8

            ActionButton {
                text: qsTr("Cancel")
                flat: true
                onClicked: sheet.close()
            }
            ActionButton {
                id: save

                objectName: "confirmTemplate"
                enabled: input.text.trim() !== ""
                text: qsTr("Save")
                primary: true
                onClicked: sheet.accept()
            }
        }
    }
}
