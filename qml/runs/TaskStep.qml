pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

FormStep {
    id: step

    required property RunForm form
    property bool roomy: true

    title: qsTr("Task")
    onVisibleChanged: task.focus = visible
    Component.onCompleted: task.focus = true

    RowLayout {
        enabled: !step.form.continues
        opacity: enabled ? 1 : 0.6
        spacing: 8

        PlainText {
            text: qsTr("Repository")
            color: Theme.muted
        }
        LineInput {
            objectName: "repoInput"
            Layout.fillWidth: true
            text: step.form.repo
            Accessible.name: qsTr("Repository")
            onTextChanged: step.form.repo = text
        }
        ActionButton {
            objectName: "browseRepo"
            text: qsTr("Browse")
            glyph: "folder"
            onClicked: folderDialog.openAt(step.form.repo)
        }
        ActionButton {
            objectName: "addRepo"
            text: qsTr("Add another repository")
            glyph: "plus"
            compact: true
            onClicked: furtherDialog.openAt(step.form.repo)
        }
    }
    Repeater {
        model: step.form.furtherRepos

        RowLayout {
            id: further

            required property int index
            required property string title

            enabled: !step.form.continues
            spacing: 8

            PlainText {
                text: qsTr("And")
                color: Theme.muted
            }
            PlainText {
                Layout.fillWidth: true
                elide: Text.ElideMiddle
                text: further.title
            }
            ActionButton {
                objectName: "removeRepo"
                text: qsTr("Leave this repository out")
                glyph: "cross"
                compact: true
                flat: true
                onClicked: step.form.removeRepo(further.index)
            }
        }
    }
    TextBox {
        id: task

        objectName: "taskInput"
        Layout.fillWidth: true
        Layout.minimumHeight: 72
        placeholderText: step.form.resumes ? qsTr("A message for the agent, if you like") : qsTr("What should the agent do?")
        text: step.form.task
        Accessible.name: qsTr("Task")
        onTextChanged: step.form.task = text
    }
    ChoiceGroup {
        objectName: "agent"
        roomy: step.roomy
        brief: true
        choices: step.form.agents
        chosenKey: step.form.agent
        Accessible.name: qsTr("Agent")
        onPicked: (key) => step.form.agent = key
    }
    LineInput {
        objectName: "commandInput"
        Layout.fillWidth: true
        visible: step.form.agent === ""
        font.family: Theme.mono
        placeholderText: qsTr("A command, such as: sh -c \"make test\"")
        text: step.form.command
        Accessible.name: qsTr("Command")
        onTextChanged: step.form.command = text
    }
    LineInput {
        objectName: "argumentsInput"
        Layout.fillWidth: true
        visible: step.form.agent !== ""
        font.family: Theme.mono
        placeholderText: qsTr("Further arguments for the agent, if any")
        text: step.form.agentArguments
        Accessible.name: qsTr("Further arguments")
        onTextChanged: step.form.agentArguments = text
    }

    PathDialog {
        id: folderDialog

        parent: step
        title: qsTr("Pick a repository")
        onPicked: (path) => step.form.repo = path
    }
    PathDialog {
        id: furtherDialog

        parent: step
        title: qsTr("Add another repository")
        onPicked: (path) => step.form.addRepo(path)
    }
}
