pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

Item {
    id: view

    required property Changes changes
    required property Landing landing
    readonly property bool wide: width > 980

    ColumnLayout {
        anchors.fill: parent
        spacing: 0

        RowLayout {
            Layout.margins: 6
            Layout.leftMargin: 16

            CheckMark {
                objectName: "chooseAll"
                visible: view.changes.files.count > 0
                ticked: view.changes.files.chosenCount === view.changes.files.count
                Accessible.name: qsTr("Choose all files")
                onClicked: view.changes.files.toggleAll()
            }
            PlainText {
                objectName: "changesSummary"
                Layout.fillWidth: true
                text: view.changes.summary
                color: Theme.muted
                font.pixelSize: Theme.body - 1
            }
            Badge {
                objectName: "flagged"
                visible: view.changes.files.flaggedCount > 0
                glyph: "warning"
                word: qsTr("%1 flagged").arg(view.changes.files.flaggedCount)
                tone: Tone.Warn
            }
            ActionButton {
                objectName: "refreshChanges"
                compact: true
                enabled: !view.changes.loading
                text: qsTr("Refresh")
                glyph: "refresh"
                ink: Theme.muted
                flat: true
                onClicked: view.changes.refresh()
            }
            ActionButton {
                objectName: "land"
                Layout.rightMargin: 10
                enabled: view.changes.landable && !view.changes.loading && !view.landing.open
                text: qsTr("Land…")
                glyph: "branch"
                primary: true
                onClicked: view.landing.show()
            }
        }
        Callout {
            objectName: "diffWarnings"
            Layout.fillWidth: true
            Layout.margins: 16
            Layout.topMargin: 0
            Layout.bottomMargin: 8
            tone: Tone.Warn
            text: view.changes.warnings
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
                Layout.fillHeight: true
                Layout.maximumHeight: view.wide ? view.height : Layout.preferredHeight
                Layout.preferredWidth: 360
                Layout.preferredHeight: Math.min(contentHeight, view.height * 0.36)
                model: view.changes.files
                Accessible.name: qsTr("Changed files")

                delegate: FileRow {
                    width: files.width
                    onTicked: view.changes.files.toggle(index)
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
        LandSheet {
            Layout.fillWidth: true
            landing: view.landing
            files: view.changes.files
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
