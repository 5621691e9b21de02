pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

// A click on a template fills the form in.
ColumnLayout {
    id: shelf

    required property Workbench app

    objectName: "templates"
    spacing: 2

    Caption {
        Layout.bottomMargin: 4
        text: qsTr("Templates")
    }
    Repeater {
        model: shelf.app.templates

        RowLayout {
            id: saved

            required property int index
            required property string title
            required property string detail

            objectName: "template:" + title
            spacing: 2

            ListRow {
                objectName: "use"
                Layout.fillWidth: true
                implicitHeight: 32
                horizontalPadding: 6
                cornerRadius: Theme.radius
                text: qsTr("Fill the form in from %1").arg(saved.title)
                onClicked: shelf.app.useTemplate(saved.index)

                contentItem: RowLayout {
                    spacing: 8

                    Icon {
                        name: "bookmark"
                        color: Theme.accent
                    }
                    PlainText {
                        Layout.maximumWidth: 240
                        text: saved.title
                        font.weight: Font.Medium
                    }
                    PlainText {
                        Layout.fillWidth: true
                        text: saved.detail
                        color: Theme.muted
                        font.pixelSize: Theme.body - 1
                    }
                }
            }
            ActionButton {
                objectName: "start"
                enabled: !shelf.app.starting
                text: qsTr("Start %1").arg(saved.title)
                glyph: "play"
                compact: true
                flat: true
                onClicked: shelf.app.startTemplate(saved.index)
            }
            GlyphButton {
                objectName: "delete"
                text: qsTr("Delete %1").arg(saved.title)
                glyph: "trash"
                onClicked: shelf.app.templates.remove(saved.index)
            }
        }
    }
}
