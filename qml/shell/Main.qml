import QtQuick
import QtQuick.Controls.Basic
import Nodgate

ApplicationWindow {
    id: root

    required property Workbench app
    readonly property WindowLayout layout: app.layout
    readonly property int railWidth: 48
    readonly property int leastCentre: 440

    function holds(pane: Item): bool {
        let item = activeFocusItem;
        while (item && item !== pane)
            item = item.parent;
        return item === pane;
    }

    function focusNextPane(): void {
        if (holds(sidebar))
            centre.forceActiveFocus(Qt.TabFocusReason);
        else if (holds(centre) && app.queue.waiting > 0)
            app.commands.run("approvals");
        else
            sidebar.focusList();
    }

    minimumWidth: 1024
    minimumHeight: 700
    title: app.queue.waiting > 0 ? qsTr("nodgate (%1 waiting)").arg(app.queue.waiting)
         : app.rows.needing > 0 ? qsTr("nodgate (needs you: %1)").arg(app.rows.needing) : qsTr("nodgate")
    color: Theme.canvas
    font.pixelSize: Theme.body
    palette.highlight: Theme.primary
    palette.highlightedText: Theme.primaryText

    Binding {
        target: Theme
        property: "choice"
        value: root.layout.theme
    }
    Connections {
        function onRequested(id: string): void {
            if (id === "pane")
                root.focusNextPane();
            else if (id === "palette")
                commandPopup.open("shell/PalettePopup.qml");
            else if (id === "shortcuts")
                helpPopup.open("shell/ShortcutSheet.qml");
        }

        target: root.app.commands
    }
    Sidebar {
        id: sidebar

        width: !root.layout.listOpen ? root.railWidth
             : Math.max(220, Math.min(root.layout.listWidth || Math.min(Math.round(root.width * 0.12) + 124, 340),
                                      root.width - root.leastCentre - 320, 640))
        height: parent.height
        app: root.app
    }
    PaneHandle {
        objectName: "listHandle"
        x: sidebar.width - 3
        enabled: root.layout.listOpen
        extent: sidebar.width
        Accessible.name: qsTr("Width of the run list")
        onResized: (extent) => root.layout.listWidth = extent
    }
    Centre {
        id: centre

        x: sidebar.width + 1
        width: queue.x - 1 - x
        height: parent.height
        focus: true
        app: root.app
    }
    PaneHandle {
        objectName: "queueHandle"
        x: queue.x - 4
        enabled: root.layout.queueOpen
        extent: queue.width
        direction: -1
        Accessible.name: qsTr("Width of the approvals")
        onResized: (extent) => root.layout.queueWidth = extent
    }
    QueuePane {
        id: queue

        x: parent.width - width
        width: !root.layout.queueOpen ? root.railWidth
             : Math.max(320, Math.min(root.layout.queueWidth || Math.min(Math.round(root.width * 0.25), 440),
                                      root.width - root.leastCentre - sidebar.width, 900))
        height: parent.height
        app: root.app
    }
    LazyPopup {
        id: commandPopup

        anchors.fill: centre
        app: root.app
    }
    LazyPopup {
        id: helpPopup

        anchors.fill: centre
        app: root.app
    }
}
