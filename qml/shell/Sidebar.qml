import QtQuick
import QtQuick.Layouts
import Nodgate

// The runs and the ways to the other pages; folded away, a rail of the latter.
Rectangle {
    id: sidebar

    required property Workbench app
    readonly property bool open: app.layout.listOpen

    function focusList(): void {
        if (open)
            list.forceActiveFocus(Qt.TabFocusReason);
        else
            newRun.forceActiveFocus(Qt.TabFocusReason);
    }

    color: Theme.panel

    Connections {
        function onRequested(id: string): void {
            if (id === "search") {
                sidebar.app.layout.listOpen = true;
                search.forceActiveFocus(Qt.ShortcutFocusReason);
                search.selectAll();
            }
        }

        target: sidebar.app.commands
    }
    ColumnLayout {
        anchors.fill: parent
        spacing: 0

        GridLayout {
            Layout.margins: 8
            Layout.topMargin: sidebar.open ? 12 : 17
            Layout.leftMargin: sidebar.open ? 16 : 8
            columns: sidebar.open ? -1 : 1
            columnSpacing: 0
            rowSpacing: 8

            Icon {
                objectName: "logo"
                Layout.preferredWidth: 22
                Layout.preferredHeight: 22
                Layout.alignment: Qt.AlignCenter
                name: "nodgate"
                color: Theme.accent
            }
            PlainText {
                Layout.fillWidth: true
                Layout.leftMargin: 8
                visible: sidebar.open
                text: qsTr("nodgate")
                font.pixelSize: Theme.large
                font.weight: Font.DemiBold
            }
            CommandButton {
                app: sidebar.app
                command: "palette"
                text: qsTr("Find a run or a command")
                glyph: "command"
            }
            ActionButton {
                id: newRun

                objectName: "newRun"
                Layout.leftMargin: sidebar.open ? 4 : 0
                Layout.rightMargin: sidebar.open ? 4 : 0
                compact: sidebar.width < 270
                text: qsTr("New run")
                keys: sidebar.app.commands.keysOf("new")
                glyph: "plus"
                primary: true
                onClicked: sidebar.app.showForm()
            }
        }
        WorkflowsLink {
            Layout.fillWidth: true
            Layout.leftMargin: sidebar.open ? 12 : 8
            Layout.rightMargin: Layout.leftMargin
            Layout.bottomMargin: 4
            app: sidebar.app
        }
        SearchInput {
            id: search

            objectName: "runSearch"
            Layout.fillWidth: true
            Layout.leftMargin: 12
            Layout.rightMargin: 12
            Layout.topMargin: 2
            visible: sidebar.open
            placeholderText: qsTr("Search runs")
            Keys.onDownPressed: {
                sidebar.focusList();
                list.browse(0);
            }
            onTextChanged: sidebar.app.rows.search = text
            onAccepted: sidebar.app.showRun(sidebar.app.rows.neighbour("", 0))
        }
        Item {
            Layout.fillWidth: true
            Layout.fillHeight: true

            RunListView {
                id: list

                anchors.fill: parent
                anchors.topMargin: 4
                visible: sidebar.open
                app: sidebar.app
            }
        }
        ActionButton {
            objectName: "stopAll"
            Layout.fillWidth: true
            Layout.margins: 8
            Layout.leftMargin: sidebar.open ? 12 : 8
            Layout.rightMargin: Layout.leftMargin
            enabled: sidebar.app.anyLive && sidebar.app.connection.online
            keys: sidebar.app.commands.keysOf("stopAll")
            compact: !sidebar.open
            text: qsTr("Stop all")
            glyph: "stop"
            ink: Theme.bad
            onClicked: sidebar.app.stopAll()
        }
        Divider {
            Layout.fillWidth: true
        }
        PageLinks {
            Layout.margins: 8
            Layout.topMargin: 6
            Layout.bottomMargin: 6
            app: sidebar.app
        }
    }
}
