pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

Item {
    id: view

    required property Changes changes
    required property Landing landing
    required property WindowSettings settings
    required property bool live
    readonly property bool wide: width > 760

    Component.onCompleted: changes.rows.sideBySide = settings.value("sideBySide", false)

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
                text: view.changes.review.viewedCount > 0
                      ? qsTr("%1 · %2 viewed").arg(view.changes.summary).arg(view.changes.review.viewedCount)
                      : view.changes.summary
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
            ProgressLine {
                visible: view.changes.loading
                implicitWidth: 60
            }
            ActionButton {
                objectName: "switchDiff"
                compact: !view.wide
                text: view.changes.rows.sideBySide ? qsTr("Unified") : qsTr("Side by side")
                glyph: view.changes.rows.sideBySide ? "changes" : "columns"
                ink: Theme.muted
                flat: true
                onClicked: {
                    view.changes.rows.sideBySide = !view.changes.rows.sideBySide;
                    view.settings.setValue("sideBySide", view.changes.rows.sideBySide);
                }
            }
            ActionButton {
                objectName: "cancelChanges"
                compact: true
                visible: view.changes.loading
                text: qsTr("Cancel")
                glyph: "cross"
                ink: Theme.muted
                flat: true
                onClicked: view.changes.cancel()
            }
            ActionButton {
                objectName: "refreshChanges"
                compact: true
                visible: !view.changes.loading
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
            columns: view.wide ? 3 : 1
            rowSpacing: 0
            columnSpacing: 0

            ColumnLayout {
                Layout.fillWidth: !view.wide
                Layout.fillHeight: view.wide
                Layout.preferredWidth: Math.min(view.width * 0.32, 380)
                visible: view.changes.files.count > 0
                spacing: 0

                SearchInput {
                    objectName: "fileFilter"
                    Layout.fillWidth: true
                    Layout.margins: 8
                    Layout.leftMargin: 14
                    visible: view.changes.files.count > 5 || text !== ""
                    placeholderText: qsTr("Filter files")
                    onTextChanged: view.changes.fileTree.filter = text
                }
                RowList {
                    id: files

                    objectName: "changedFiles"
                    Layout.fillWidth: true
                    Layout.fillHeight: view.wide
                    Layout.preferredHeight: Math.max(Math.min(contentHeight, view.height * 0.3), 28)
                    model: view.changes.fileTree
                    Accessible.name: qsTr("Changed files")

                    delegate: FileRow {
                        width: files.width
                        current: file >= 0 && file === view.changes.rows.cursorFile
                        onTicked: view.changes.files.toggle(file)
                        onClicked: file >= 0 ? view.changes.rows.showFile(file) : view.changes.fileTree.toggleFolder(index)
                    }
                }
            }
            Divider {
                Layout.fillHeight: true
                visible: view.wide && view.changes.files.count > 0
            }
            DiffView {
                id: lines

                Layout.fillWidth: true
                Layout.fillHeight: true
                rows: view.changes.rows
                review: view.changes.review
            }
        }
        CommentBar {
            Layout.fillWidth: true
            review: view.changes.review
            live: view.live
            onFinished: lines.forceActiveFocus()
        }
        LandSheet {
            Layout.fillWidth: true
            landing: view.landing
            files: view.changes.files
        }
    }
    EmptyState {
        anchors.centerIn: parent
        visible: view.changes.rows.count === 0 && view.changes.error === ""
        glyph: view.changes.loading ? "clock" : "changes"
        title: view.changes.loading ? qsTr("Reading the changes…") : qsTr("No changes")
        detail: qsTr("The agent's commits, edits and new files show here.")
    }
}
