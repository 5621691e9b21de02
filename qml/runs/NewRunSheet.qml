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

    Scroller {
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
                text: qsTr("New run")
                font.pixelSize: Theme.title
                font.weight: Font.DemiBold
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
                    roomy: sheet.roomy
                    choices: sheet.form.runtimes
                    chosenKey: sheet.form.runtime
                    Accessible.name: qsTr("Runtime")
                    onPicked: (key) => sheet.form.runtime = key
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
        Row {
            Layout.alignment: Qt.AlignRight
            spacing: 8

            ActionButton {
                objectName: "cancelRun"
                text: qsTr("Cancel")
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
                objectName: "startRun"
                visible: sheet.form.exposed === ""
                enabled: !sheet.form.busy
                text: sheet.form.busy ? qsTr("Starting…") : qsTr("Start run")
                glyph: "play"
                primary: true
                onClicked: sheet.app.startRun()
            }
        }
    }

    PathDialog {
        id: policyDialog

        title: qsTr("Pick a policy file")
        mode: PathPicker.OpenFile
        onPicked: (path) => sheet.form.policyFile = path
    }
}
