import QtQuick
import QtQuick.Layouts
import Nodgate

FormStep {
    id: step

    required property Workbench app
    required property bool roomy
    readonly property RunForm form: app.form
    readonly property bool typingPolicy: policyInput.activeFocus

    signal browseWanted

    title: qsTr("Permissions")

    ChoiceGroup {
        objectName: "preset"
        roomy: step.roomy
        choices: step.form.presets
        chosenKey: step.form.preset
        Accessible.name: qsTr("Permissions")
        onPicked: (key) => {
            step.form.preset = key;
            policyInput.focus = key === "";
        }
    }
    RowLayout {
        visible: step.form.preset === ""
        spacing: 8

        LineInput {
            id: policyInput

            objectName: "policyInput"
            Layout.fillWidth: true
            placeholderText: qsTr("The path of a policy file")
            text: step.form.policyFile
            Accessible.name: qsTr("Policy file")
            onTextChanged: step.form.policyFile = text
        }
        ActionButton {
            objectName: "browsePolicy"
            text: qsTr("Browse")
            glyph: "folder"
            onClicked: step.browseWanted()
        }
    }
    NameChips {
        objectName: "identityChoice"
        Layout.topMargin: 4
        single: true
        label: qsTr("Run as")
        names: step.app.identities.usable
        chosen: step.form.options.identity === "" ? [] : [step.form.options.identity]
        onPicked: (choice) => step.form.options.identity = choice[0] ?? ""
    }
    NameChips {
        objectName: "skillChoice"
        label: qsTr("Skills")
        names: step.app.skills.usable
        chosen: step.form.options.skills
        onPicked: (choice) => step.form.options.skills = choice
    }
    CheckMark {
        objectName: "unattended"
        text: qsTr("Unattended: deny whatever would ask")
        ticked: step.form.unattended
        onClicked: step.form.unattended = !step.form.unattended
    }
    CheckMark {
        objectName: "audit"
        Layout.topMargin: -8
        text: qsTr("Audit: record the verdicts, and enforce none")
        ticked: step.form.audit
        onClicked: step.form.audit = !step.form.audit
    }
}
