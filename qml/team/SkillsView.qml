pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

DeskView {
    id: view

    readonly property SkillDesk skills: app.skills

    desk: skills
    // The form for a new run offers what is listed.
    onVisibleChanged: search.clear()

    Connections {
        function onSucceeded(place: string): void {
            if (place === "add")
                replace.ticked = findings.ticked = false;
            else if (place === "trust")
                signerKey.text = signerName.text = "";
        }

        target: view.skills
    }
    DeskSection {
        objectName: "skills"
        detail: qsTr("A skill is a folder with a SKILL.md and a signed list of the permissions that it needs. It is mounted only where the run's policy gives them.")

        SearchInput {
            id: search

            objectName: "skillSearch"
            Layout.fillWidth: true
            visible: text !== "" || activeFocus || view.skills.list.count > 0
            placeholderText: qsTr("Search skills")
            onTextChanged: view.skills.search(text)
        }
        DeskReply {
            app: view.app
            desk: view.desk
            places: ["list"]
        }
        Hint {
            visible: view.skills.list.count === 0
            text: search.text === "" ? qsTr("None yet. Add one below.") : qsTr("No skill matches.")
        }
        Repeater {
            model: view.skills.list

            DeskRow {
                id: skill

                GlyphButton {
                    objectName: "checkSkill"
                    text: qsTr("Check the files of %1").arg(skill.title)
                    glyph: "shield_check"
                    onClicked: view.skills.check(skill.key)
                }
                DoomButton {
                    subject: skill.key
                    text: qsTr("Remove %1").arg(skill.title)
                    onConfirmed: view.skills.remove(skill.key)
                }
            }
        }
    }
    DeskSection {
        objectName: "newSkill"
        title: qsTr("Add a skill")
        detail: qsTr("Sign a skill of your own first. Anyone else's must come from a signer below.")

        Field {
            id: folder

            objectName: "folder"
            label: qsTr("Folder")
            hint: qsTr("The one that holds SKILL.md")
            onTextChanged: findings.ticked = false
            onAccepted: add.enabled && add.clicked()

            ActionButton {
                text: qsTr("Browse")
                glyph: "folder"
                onClicked: dialog.openAt(folder.text || "~/")
            }
        }
        CheckMark {
            id: replace

            objectName: "replaceSkill"
            text: qsTr("Replace another signer's skill of that name")
            onClicked: ticked = !ticked
        }
        CheckMark {
            id: findings

            objectName: "acceptFindings"
            Layout.topMargin: -8
            text: qsTr("I have read what the injection scan reports")
            onClicked: ticked = !ticked
        }
        Row {
            Layout.alignment: Qt.AlignRight
            enabled: folder.filled && !view.desk.busy
            spacing: 8

            ActionButton {
                objectName: "signSkill"
                text: qsTr("Sign with my key")
                glyph: "signature"
                onClicked: view.skills.sign(folder.text)
            }
            ActionButton {
                id: add

                objectName: "addSkill"
                text: qsTr("Add")
                glyph: "plus"
                onClicked: view.skills.add(folder.text, replace.ticked, findings.ticked)
            }
        }
        DeskReply {
            app: view.app
            desk: view.desk
            places: ["sign", "add"]
        }
    }
    DeskSection {
        objectName: "signers"
        title: qsTr("Signers that you trust")

        Repeater {
            model: view.skills.signers

            DeskRow {
                id: signer

                DoomButton {
                    // The first is the user.
                    visible: signer.index > 0
                    subject: signer.key
                    text: qsTr("Stop trusting %1").arg(signer.title)
                    onConfirmed: view.skills.distrust(signer.key)
                }
            }
        }
        Field {
            id: signerName

            objectName: "name"
            label: qsTr("Name")
            hint: qsTr("Whose key it is")
        }
        Field {
            id: signerKey

            objectName: "key"
            label: qsTr("Key")
            hint: qsTr("A public key, or its file")
            onAccepted: trust.enabled && trust.clicked()

            ActionButton {
                id: trust

                objectName: "trust"
                enabled: signerKey.filled && !view.desk.busy
                text: qsTr("Trust")
                onClicked: view.skills.trust(signerKey.text, signerName.text)
            }
        }
        DeskReply {
            app: view.app
            desk: view.desk
            places: ["trust"]
        }
    }
    PathDialog {
        id: dialog

        parent: view
        title: qsTr("Pick a skill's folder")
        onPicked: (path) => folder.text = path
    }
}
