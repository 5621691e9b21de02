pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

// What can be done to the run in view, and to many at once.
PopMenu {
    id: menu

    required property Workbench app
    // Counts the openings, since a command cannot tell when it becomes enabled.
    property int opening: 0

    objectName: "rowMenu"
    x: 24
    y: 0
    width: 280
    onAboutToShow: ++opening

    Repeater {
        model: ["run.pause", "run.stop", "run.resume", "run.forkWith", "run.export", "run.remove", "resumeAll",
                "clearDone"]

        MenuEntry {
            required property string modelData

            objectName: "rowMenu:" + modelData
            enabled: menu.opening > 0 && menu.app.commands.isEnabled(modelData)
            text: menu.app.commands.titleOf(modelData)
            glyph: menu.app.commands.glyphOf(modelData)
            onTriggered: menu.app.commands.run(modelData)
        }
    }
}
