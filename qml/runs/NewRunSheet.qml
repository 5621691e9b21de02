import QtQuick
import QtQuick.Layouts
import Nodgate

Item {
    id: sheet

    required property Workbench app
    readonly property RunForm form: app.form
    readonly property int columnWidth: Math.min(width - 48, 760)
    readonly property int columnX: Math.round((width - columnWidth) / 2)
    readonly property bool roomy: columnWidth > 560

    Keys.onEscapePressed: app.closeForm()

    Shortcut {
        enabled: sheet.visible && start.visible && start.enabled
        sequences: ["Ctrl+Return", "Ctrl+Enter"]
        onActivated: sheet.app.startRun()
    }
    Scroller {
        id: scroller

        objectName: "formScroller"
        anchors.top: parent.top
        anchors.bottom: rule.top
        width: parent.width
        contentHeight: steps.y + steps.height
        // The policy's field appears at the very end, which in a small window is out of view.
        onContentHeightChanged: {
            if (permissions.typingPolicy)
                contentY = Math.max(0, contentHeight - height);
        }

        ColumnLayout {
            id: steps

            x: sheet.columnX
            y: 18
            width: sheet.columnWidth
            spacing: 0

            PlainText {
                Layout.bottomMargin: 18
                objectName: "formTitle"
                Layout.fillWidth: true
                text: sheet.form.title
                font.pixelSize: Theme.title
                font.weight: Font.DemiBold
            }
            TemplateShelf {
                Layout.bottomMargin: 22
                visible: sheet.app.templates.count > 0 && !sheet.form.continues
                app: sheet.app
            }
            TaskStep {
                number: 1
                form: sheet.form
                roomy: sheet.roomy
            }
            RuntimeStep {
                number: 2
                form: sheet.form
                roomy: sheet.roomy
                view: scroller
            }
            PermissionsStep {
                id: permissions
                number: 3
                last: true
                app: sheet.app
                roomy: sheet.roomy
                onBrowseWanted: policyDialog.openAt(sheet.form.policyFile || sheet.form.repo)
            }
        }
    }
    Divider {
        id: rule

        anchors.bottom: footer.top
        anchors.bottomMargin: 12
        width: parent.width
    }
    ColumnLayout {
        id: footer

        x: sheet.columnX
        anchors.bottom: parent.bottom
        anchors.bottomMargin: 12
        width: sheet.columnWidth
        spacing: 12

        Callout {
            objectName: "formError"
            Layout.fillWidth: true
            text: sheet.form.error
        }
        Callout {
            objectName: "exposed"
            Layout.fillWidth: true
            tone: Tone.Warn
            text: sheet.form.exposed
        }
        StartProgress {
            Layout.fillWidth: true
            starter: sheet.app.starter
        }
        RowLayout {
            spacing: 8

            ActionButton {
                objectName: "saveTemplate"
                visible: !sheet.form.continues
                compact: !sheet.roomy
                text: qsTr("Save as a template")
                glyph: "bookmark"
                flat: true
                onClicked: namer.open()
            }
            Item {
                Layout.fillWidth: true
            }
            ActionButton {
                objectName: "cancelRun"
                text: qsTr("Close")
                flat: true
                onClicked: sheet.app.closeForm()
            }
            ActionButton {
                objectName: "startAnyway"
                visible: sheet.form.exposed !== ""
                text: qsTr("Start anyway")
                onClicked: sheet.form.proceed(false)
            }
            ActionButton {
                objectName: "hideAndStart"
                visible: sheet.form.exposed !== ""
                text: qsTr("Hide them and start")
                glyph: "play"
                primary: true
                onClicked: sheet.form.proceed(true)
            }
            ActionButton {
                id: start

                objectName: "startRun"
                visible: sheet.form.exposed === ""
                enabled: !sheet.app.starting
                text: sheet.form.resumes ? qsTr("Resume run") : qsTr("Start run")
                keys: qsTr("Ctrl+Enter")
                glyph: "play"
                primary: true
                onClicked: sheet.app.startRun()
            }
        }
    }

    TemplateNamer {
        id: namer

        onNamed: (name) => sheet.app.saveFormAsTemplate(name)
    }
    PathDialog {
        id: policyDialog

        title: qsTr("Pick a policy file")
        mode: PathPicker.OpenFile
        onPicked: (path) => sheet.form.policyFile = path
    }
}
