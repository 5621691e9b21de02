import QtQuick
import QtQuick.Layouts
import Nodgate

Item {
    id: view

    required property Changes changes
    required property Landing landing
    required property Commands commands
    required property WindowSettings settings
    required property bool live
    readonly property bool wide: width > 760
    // Above the diff the files take its lines, so there they start out hidden.
    property bool filesBeside: settings.value("filesBeside", true)
    property bool filesAbove: settings.value("filesAbove", false)
    readonly property bool filesOpen: wide ? filesBeside : filesAbove

    function showFiles(open: bool): void {
        if (wide)
            filesBeside = open;
        else
            filesAbove = open;
        settings.setValue(wide ? "filesBeside" : "filesAbove", open);
    }

    Connections {
        function onRequested(id: string): void {
            if (id === "review.files")
                view.showFiles(!view.filesOpen);
        }

        target: view.commands
    }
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
                objectName: "switchFiles"
                compact: true
                visible: view.changes.files.count > 0
                text: view.filesOpen ? qsTr("Hide the files") : qsTr("Show the files")
                glyph: "folder"
                ink: current ? Theme.accent : Theme.muted
                current: view.filesOpen
                flat: true
                onClicked: view.showFiles(!view.filesOpen)
            }
            ActionButton {
                objectName: "switchDiff"
                compact: !view.wide
                text: view.changes.rows.sideBySide ? qsTr("Unified") : qsTr("Side by side")
                glyph: view.changes.rows.sideBySide ? "changes" : "columns"
                ink: Theme.muted
                flat: true
                onClicked: view.commands.run("review.layout")
            }
            GlyphButton {
                objectName: "cancelChanges"
                visible: view.changes.loading
                text: qsTr("Cancel")
                glyph: "cross"
                onClicked: view.changes.cancel()
            }
            GlyphButton {
                objectName: "refreshChanges"
                visible: !view.changes.loading
                text: qsTr("Refresh")
                glyph: "refresh"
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
        Item {
            id: body

            Layout.fillWidth: true
            Layout.fillHeight: true

            FilePane {
                id: files

                width: view.wide ? Math.round(Math.min(view.width * 0.32, 380)) : body.width
                height: view.wide ? body.height : Math.round(Math.min(implicitHeight, body.height * 0.4))
                visible: view.filesOpen && view.changes.files.count > 0
                changes: view.changes
                currentFile: lines.currentFile
            }
            Divider {
                x: view.wide ? files.width : 0
                y: view.wide ? 0 : files.height
                width: view.wide ? 1 : body.width
                height: view.wide ? body.height : 1
                visible: files.visible
            }
            DiffView {
                id: lines

                x: files.visible && view.wide ? files.width + 1 : 0
                y: files.visible && !view.wide ? files.height + 1 : 0
                width: body.width - x
                height: body.height - y
                rows: view.changes.rows
                review: view.changes.review
            }
        }
        // Below the diff, so that its coming moves no line.
        ActionButton {
            objectName: "newerChanges"
            Layout.fillWidth: true
            Layout.margins: 6
            visible: view.changes.stale && !view.changes.loading
            text: qsTr("Newer changes: Refresh")
            glyph: "refresh"
            ink: Theme.accent
            current: true
            flat: true
            onClicked: view.changes.refresh()
        }
        CommentBar {
            Layout.fillWidth: true
            review: view.changes.review
            live: view.live
            yielding: view.landing.open
            onFinished: lines.forceActiveFocus()
        }
        LandSheet {
            Layout.fillWidth: true
            landing: view.landing
            files: view.changes.files
            heir: lines
            onFilesWanted: view.showFiles(true)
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
