import QtQuick
import QtQuick.Layouts
import Nodgate

Section {
    id: section

    required property Workbench app

    title: qsTr("Guard an MCP server")
    detail: qsTr("Give your MCP client this command in place of the server's own. It then shows here as a run.")

    LineInput {
        id: server

        objectName: "wrapServer"
        Layout.fillWidth: true
        placeholderText: qsTr("The server's command")
        Accessible.name: placeholderText
    }
    RowLayout {
        spacing: 12

        LineInput {
            id: policy

            objectName: "wrapPolicy"
            Layout.fillWidth: true
            placeholderText: qsTr("A preset or a policy file")
            Accessible.name: placeholderText
        }
        CheckMark {
            id: sandboxed

            objectName: "wrapSandboxed"
            text: qsTr("In a sandbox")
            onClicked: ticked = !ticked
        }
    }
    CopyLine {
        objectName: "wrapCommand"
        visible: server.text.trim() !== ""
        app: section.app
        text: section.app.machine.wrapCommand(server.text, policy.text, sandboxed.ticked)
    }
}
