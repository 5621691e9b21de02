pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

Item {
    id: view

    required property Changes changes
    readonly property bool wide: width > 980

    ColumnLayout {
        anchors.fill: parent
        spacing: 0

        RowLayout {
            Layout.margins: 6
            Layout.leftMargin: 16

            PlainText {
                objectName: "changesSummary"
                Layout.fillWidth: true
                text: view.changes.summary
                color: Theme.muted
                font.pixelSize: Theme.body - 1
            }
            ActionButton {
                objectName: "refreshChanges"
                enabled: !view.changes.loading
                text: qsTr("Refresh")
                glyph: "refresh"
                ink: Theme.muted
                flat: true
                onClicked: view.changes.refresh()
            }
        }
        Callout {
            Layout.fillWidth: true
            Layout.margins: 16
            Layout.topMargin: 0
            text: view.changes.error
        }
        Divider {
            Layout.fillWidth: true
        }
        GridLayout {
            columns: view.wide ? 2 : 1
            rowSpacing: 0
            columnSpacing: 0

            RowList {
                id: files

                objectName: "changedFiles"
                Layout.fillWidth: !view.wide
                Layout.fillHeight: view.wide
                Layout.preferredWidth: 320
                Layout.preferredHeight: Math.min(count, 5.5) * 28
                model: view.changes.files
                Accessible.name: qsTr("Changed files")

                delegate: FileRow {
                    width: files.width
                    onClicked: lines.positionViewAtIndex(view.changes.rowOfFile(index), ListView.Beginning)
                }
            }
            RowList {
                id: lines

                objectName: "diff"
                Layout.fillWidth: true
                Layout.fillHeight: true
                reuseItems: true
                model: view.changes
                Accessible.name: qsTr("Changed lines")

                delegate: DiffLine {
                    width: lines.width
                }
            }
        }
    }
    EmptyState {
        anchors.centerIn: parent
        visible: view.changes.count === 0 && view.changes.error === ""
        glyph: view.changes.loading ? "clock" : "changes"
        title: view.changes.loading ? qsTr("Reading the changes…") : qsTr("No changes")
        detail: qsTr("The agent's commits, edits and new files show here.")
    }
}
