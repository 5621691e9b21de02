import QtQuick
import Nodgate

PopMenu {
    id: menu

    required property Workbench app

    x: parent.width - width
    width: 310

    MenuEntry {
        objectName: "resumeWith"
        enabled: !menu.app.run.live && menu.app.run.hasFiles
        text: qsTr("Resume with a message or changes…")
        glyph: "play"
        onTriggered: menu.app.commands.run("run.resumeWith")
    }
    MenuEntry {
        objectName: "forkWith"
        text: qsTr("Fork with a new task…")
        glyph: "fork"
        onTriggered: menu.app.commands.run("run.forkWith")
    }
    MenuEntry {
        objectName: "saveRunTemplate"
        text: qsTr("Save as a template…")
        glyph: "bookmark"
        onTriggered: menu.app.commands.run("run.template")
    }
    MenuEntry {
        objectName: "copyId"
        text: qsTr("Copy the id")
        keys: menu.app.run.runId
        glyph: "copy"
        onTriggered: menu.app.commands.run("run.copyId")
    }
}
