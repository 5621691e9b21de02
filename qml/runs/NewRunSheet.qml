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
            if (policyInput.activeFocus)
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
            FormStep {
                number: 2
                title: qsTr("Runtime")

                ChoiceGroup {
                    objectName: "runtime"
                    enabled: !sheet.form.resumes
                    opacity: enabled ? 1 : 0.6
                    roomy: sheet.roomy
                    choices: sheet.form.runtimes
                    chosenKey: sheet.form.runtime
                    Accessible.name: qsTr("Runtime")
                    onPicked: (key) => {
                        sheet.form.runtime = key;
                        placeFields.wanted = placeFields.visible;
                    }
                }
                PlaceFields {
                    id: placeFields

                    // They stand below all the cards, which in a small window is out of view.
                    property bool wanted: false

                    place: sheet.form.place
                    runtime: sheet.form.runtime

                    Connections {
                        function onAfterAnimating(): void {
                            const end = placeFields.mapToItem(scroller.contentItem, 0, placeFields.height + 12);
                            scroller.contentY = Math.max(scroller.contentY, end.y - scroller.height);
                            placeFields.wanted = false;
                        }

                        target: placeFields.wanted ? sheet.Window.window : null
                    }
                }
                MoreOptions {
                    options: sheet.form.options
                }
            }
            FormStep {
                number: 3
                title: qsTr("Permissions")
                last: true

                ChoiceGroup {
                    objectName: "preset"
                    roomy: sheet.roomy
                    choices: sheet.form.presets
                    chosenKey: sheet.form.preset
                    Accessible.name: qsTr("Permissions")
                    onPicked: (key) => {
                        sheet.form.preset = key;
                        policyInput.focus = key === "";
                    }
                }
                RowLayout {
                    visible: sheet.form.preset === ""
                    spacing: 8

                    LineInput {
                        id: policyInput

                        objectName: "policyInput"
                        Layout.fillWidth: true
                        placeholderText: qsTr("The path of a policy file")
                        text: sheet.form.policyFile
                        Accessible.name: qsTr("Policy file")
                        onTextChanged: sheet.form.policyFile = text
                    }
                    ActionButton {
                        objectName: "browsePolicy"
                        text: qsTr("Browse")
                        glyph: "folder"
                        onClicked: policyDialog.openAt(sheet.form.policyFile || sheet.form.repo)
                    }
                }
                NameChips {
                    objectName: "identityChoice"
                    Layout.topMargin: 4
                    single: true
                    label: qsTr("Run as")
                    names: sheet.app.identities.usable
                    chosen: sheet.form.options.identity === "" ? [] : [sheet.form.options.identity]
                    onPicked: (choice) => sheet.form.options.identity = choice[0] ?? ""
                }
                NameChips {
                    objectName: "skillChoice"
                    label: qsTr("Skills")
                    names: sheet.app.skills.usable
                    chosen: sheet.form.options.skills
                    onPicked: (choice) => sheet.form.options.skills = choice
                }
                CheckMark {
                    objectName: "unattended"
                    text: qsTr("Unattended: deny whatever would ask")
                    ticked: sheet.form.unattended
                    onClicked: sheet.form.unattended = !sheet.form.unattended
                }
                CheckMark {
                    objectName: "audit"
                    Layout.topMargin: -8
                    text: qsTr("Audit: record the verdicts, and enforce none")
                    ticked: sheet.form.audit
                    onClicked: sheet.form.audit = !sheet.form.audit
                }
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
