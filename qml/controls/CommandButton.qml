import QtQuick
import Nodgate

// An icon that runs one of the window's commands, and names its shortcut in its tip.
ActionButton {
    required property Workbench app
    required property string command

    objectName: "command:" + command
    visible: app.commands.has(command)
    keys: app.commands.keysOf(command)
    ink: current ? Theme.accent : Theme.muted
    compact: true
    flat: true
    onClicked: app.commands.run(command)
}
