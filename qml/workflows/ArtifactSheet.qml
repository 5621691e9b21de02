import QtQuick
import QtQuick.Layouts
import Nodgate

// An artifact as text, under its whole digest. It opens when one has been read.
Item {
    id: area

    required property Workbench app
    readonly property NodeDetail node: app.workflows.node
    property string title
    property string digest

    anchors.fill: parent
    onVisibleChanged: sheet.close()

    Connections {
        function onArtifactRead(digest: string, title: string, remark: string): void {
            area.title = title;
            area.digest = digest;
            warning.text = remark;
            if (area.visible)
                sheet.open();
        }

        target: area.node
    }
    Sheet {
        id: sheet

        width: Math.min(parent.width - 24, 760)
        y: 130
        height: Math.min(parent.height - 160, Math.max(300, 150 + 17 * area.node.artifact.count))

        ColumnLayout {
            objectName: "artifactSheet"
            anchors.fill: parent
            spacing: 8
            Accessible.role: Accessible.Dialog
            Accessible.name: area.title

            RowLayout {
                PlainText {
                    Layout.fillWidth: true
                    text: area.title
                    font.pixelSize: Theme.large
                    font.weight: Font.DemiBold
                }
                ActionButton {
                    objectName: "saveArtifact"
                    text: qsTr("Save…")
                    glyph: "export"
                    onClicked: {
                        sheet.close();
                        dialog.openAt(area.app.workflows.suggestedPath(area.title));
                    }
                }
                GlyphButton {
                    objectName: "closeArtifact"
                    text: qsTr("Close")
                    glyph: "cross"
                    onClicked: sheet.close()
                }
            }
            RowLayout {
                spacing: 8

                Caption {
                    text: qsTr("SHA-256")
                }
                SelectableText {
                    Layout.fillWidth: true
                    text: area.digest
                    color: Theme.muted
                    font.family: Theme.mono
                    font.pixelSize: Theme.small
                }
            }
            Callout {
                id: warning

                Layout.fillWidth: true
                tone: Tone.Warn
            }
            Rectangle {
                Layout.fillWidth: true
                Layout.fillHeight: true
                radius: Theme.radius
                color: Theme.panel
                border.color: Theme.line

                TextView {
                    objectName: "artifactText"
                    anchors.fill: parent
                    anchors.margins: 1
                    focus: true
                    ringed: false
                    model: area.node.artifact
                    Accessible.name: qsTr("The artifact's text")
                }
            }
        }
    }
    PathDialog {
        id: dialog

        title: qsTr("Save the artifact")
        mode: PathPicker.SaveFile
        onPicked: (path) => area.node.save(area.digest, path)
    }
}
