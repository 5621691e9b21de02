import QtQuick
import QtQuick.Controls.Basic
import QtQuick.Layouts
import Nodgate

FormStep {
    id: step

    required property RunForm form
    property bool roomy: true

    title: qsTr("Task")
    onVisibleChanged: task.focus = visible

    RowLayout {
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
    }
    TextArea {
        id: task

        objectName: "taskInput"
        Layout.fillWidth: true
        Layout.minimumHeight: 72
        padding: 10
        leftPadding: 10
        textFormat: TextEdit.PlainText
        wrapMode: TextEdit.Wrap
        selectByMouse: true
        color: Theme.text
        placeholderText: qsTr("What should the agent do?")
        placeholderTextColor: Theme.muted
        text: step.form.task
        Accessible.name: qsTr("Task")
        onTextChanged: step.form.task = text
        Keys.onTabPressed: task.nextItemInFocusChain(true).forceActiveFocus(Qt.TabFocusReason)

        background: InputFrame {
            lit: task.activeFocus
        }
    }
    ChoiceGroup {
        objectName: "agent"
        roomy: step.roomy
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

    PathDialog {
        id: folderDialog

        parent: step
        title: qsTr("Pick a repository")
        onPicked: (path) => step.form.repo = path
    }
}
