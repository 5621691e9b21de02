pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

Section {
    id: section

    required property SecretList secrets

    objectName: "secrets"
    title: qsTr("Secrets")
    detail: qsTr("Kept in your desktop's keyring. Where a policy names one, the agent gets a placeholder for it.")

    Connections {
        function onStored(): void {
            name.clear();
            value.clear();
        }

        target: section.secrets
    }
    Repeater {
        model: section.secrets.names

        RowLayout {
            id: secret

            required property string key
            required property string title
            required property string glyph
            required property string word
            required property int tone
            property bool doomed: false

            objectName: "secret:" + title
            onKeyChanged: doomed = false

            PlainText {
                Layout.fillWidth: true
                text: secret.title
                font.family: Theme.mono
            }
            Badge {
                glyph: secret.glyph
                word: secret.word
                tone: secret.tone
            }
            ActionButton {
                objectName: "confirmDelete"
                visible: secret.doomed
                text: qsTr("Delete for good")
                ink: Theme.bad
                onClicked: section.secrets.remove(secret.key)
            }
            GlyphButton {
                objectName: "delete"
                text: (secret.doomed ? qsTr("Keep %1") : qsTr("Delete %1")).arg(secret.title)
                glyph: secret.doomed ? "cross" : "trash"
                onClicked: secret.doomed = !secret.doomed
            }
        }
    }
    RowLayout {
        spacing: 8

        LineInput {
            id: name

            objectName: "secretName"
            Layout.fillWidth: true
            Layout.preferredWidth: 1
            placeholderText: qsTr("Name, such as GITHUB_TOKEN")
            Accessible.name: qsTr("The secret's name")
        }
        LineInput {
            id: value

            objectName: "secretValue"
            Layout.fillWidth: true
            Layout.preferredWidth: 1
            echoMode: TextInput.Password
            placeholderText: qsTr("Value")
            Accessible.name: qsTr("The secret's value")
            onAccepted: section.secrets.store(name.text, text)
        }
        ActionButton {
            objectName: "storeSecret"
            enabled: !section.secrets.busy && name.text !== "" && value.text !== ""
            text: qsTr("Store")
            onClicked: section.secrets.store(name.text, value.text)
        }
    }
    Callout {
        objectName: "secretError"
        Layout.fillWidth: true
        tone: Tone.Warn
        text: section.secrets.error
    }
}
