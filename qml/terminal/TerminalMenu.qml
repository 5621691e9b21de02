import QtQuick
import Nodgate

PopMenu {
    id: menu

    required property LiveTerminal terminal
    required property bool whole
    // As they were when the menu opened; the pointer then leaves the link.
    property string link
    property bool linkOpens: false

    function openAt(position: point): void {
        link = terminal.link;
        linkOpens = terminal.linkOpens;
        popup(terminal, position.x, position.y);
    }

    MenuEntry {
        objectName: "copySelection"
        text: qsTr("Copy")
        glyph: "copy"
        keys: qsTr("Ctrl+Shift+C")
        enabled: menu.terminal.hasSelection
        onTriggered: menu.terminal.copy()
    }
    MenuEntry {
        objectName: "paste"
        text: qsTr("Paste")
        glyph: "file"
        keys: qsTr("Ctrl+Shift+V")
        enabled: menu.terminal.interactive
        onTriggered: menu.terminal.paste()
    }
    MenuEntry {
        objectName: "selectAll"
        text: qsTr("Select all")
        glyph: "check"
        onTriggered: menu.terminal.selectAll()
    }
    MenuEntry {
        objectName: "openLink"
        text: qsTr("Open the link")
        glyph: "arrow"
        enabled: menu.linkOpens
        onTriggered: menu.terminal.openLink(menu.link)
    }
    MenuEntry {
        objectName: "copyLink"
        text: qsTr("Copy the link")
        glyph: "copy"
        enabled: menu.link !== ""
        onTriggered: menu.terminal.copyText(menu.link)
    }
    MenuEntry {
        text: qsTr("Find…")
        glyph: "search"
        keys: menu.terminal.app.commands.keysOf("findInTerminal")
        enabled: menu.whole
        onTriggered: menu.terminal.app.commands.run("findInTerminal")
    }
    MenuEntry {
        text: qsTr("Larger text")
        glyph: "plus"
        keys: menu.terminal.app.commands.keysOf("zoomIn")
        onTriggered: menu.terminal.app.terminals.zoom(1)
    }
    MenuEntry {
        text: qsTr("Smaller text")
        glyph: "minus"
        keys: menu.terminal.app.commands.keysOf("zoomOut")
        onTriggered: menu.terminal.app.terminals.zoom(-1)
    }
    MenuEntry {
        objectName: "saveTranscript"
        text: qsTr("Save the transcript…")
        glyph: "export"
        enabled: menu.whole
        onTriggered: menu.terminal.app.commands.run("saveTranscript")
    }
}
