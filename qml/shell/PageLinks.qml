import QtQuick
import QtQuick.Layouts
import Nodgate

GridLayout {
    id: links

    required property Workbench app
    readonly property bool open: app.layout.listOpen

    columns: open ? -1 : 1
    columnSpacing: 0
    rowSpacing: 2

    CommandButton {
        app: links.app
        command: "grid"
        current: links.app.page === Workbench.GridPage
        text: qsTr("Grid of terminals")
        glyph: "grid"
    }
    CommandButton {
        app: links.app
        command: "policy"
        current: links.app.page === Workbench.PolicyPage
        text: qsTr("Policy editor")
        glyph: "sliders"
    }
    CommandButton {
        app: links.app
        command: "evidence"
        current: links.app.page === Workbench.EvidencePage
        text: qsTr("Evidence viewer")
        glyph: "shield_check"
    }
    CommandButton {
        readonly property bool troubled: links.app.machine.tone === Tone.Bad

        objectName: "showHome"
        app: links.app
        command: "machine"
        current: links.app.page === Workbench.HomePage
        text: qsTr("This machine: %1").arg(links.app.machine.word)
        glyph: troubled ? "warning" : "monitor"
        ink: troubled ? Theme.bad : current ? Theme.accent : Theme.muted
    }
    Item {
        Layout.fillWidth: true
    }
    GlyphButton {
        objectName: "switchTheme"
        text: Theme.dark ? qsTr("Use the light theme") : qsTr("Use the dark theme")
        glyph: Theme.dark ? "sun" : "moon"
        onClicked: links.app.layout.theme = Theme.dark ? "light" : "dark"
    }
    CommandButton {
        app: links.app
        command: "list"
        text: links.open ? qsTr("Hide the run list") : qsTr("Show the run list")
        glyph: "pane_left"
    }
}
