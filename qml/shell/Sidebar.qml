pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

Rectangle {
    id: sidebar

    required property Workbench app

    color: Theme.panel

    ColumnLayout {
        anchors.fill: parent
        spacing: 0

        RowLayout {
            Layout.margins: 12
            Layout.leftMargin: 16
            spacing: 8

            Icon {
                objectName: "logo"
                Layout.preferredWidth: 22
                Layout.preferredHeight: 22
                name: "nodgate"
                color: Theme.accent
            }
            PlainText {
                Layout.fillWidth: true
                text: qsTr("nodgate")
                font.pixelSize: Theme.large
                font.weight: Font.DemiBold
            }
            ActionButton {
                objectName: "switchTheme"
                text: Theme.dark ? qsTr("Use the light theme") : qsTr("Use the dark theme")
                glyph: "moon"
                ink: Theme.muted
                compact: true
                flat: true
                onClicked: Theme.dark = !Theme.dark
            }
        }
        ActionButton {
            objectName: "newRun"
            Layout.fillWidth: true
            Layout.leftMargin: 12
            Layout.rightMargin: 12
            Layout.bottomMargin: 4
            text: qsTr("New run")
            glyph: "plus"
            onClicked: sidebar.app.showForm()
        }
        RowList {
            id: list

            objectName: "runList"
            Layout.fillWidth: true
            Layout.fillHeight: true
            opacity: sidebar.app.connection.online ? 1 : 0.5
            model: sidebar.app.runs
            Accessible.name: qsTr("Runs")

            delegate: RunRow {
                width: list.width
                current: sidebar.app.page === Workbench.RunPage && runId === sidebar.app.run.runId
                onChosen: sidebar.app.showRun(runId)
            }

            PlainText {
                anchors.horizontalCenter: parent.horizontalCenter
                y: 24
                visible: list.count === 0
                text: qsTr("No runs yet")
                color: Theme.muted
            }
        }
        ActionButton {
            objectName: "stopAll"
            Layout.fillWidth: true
            Layout.margins: 12
            visible: sidebar.app.anyLive
            enabled: sidebar.app.connection.online
            text: qsTr("Stop all")
            glyph: "stop"
            ink: Theme.bad
            onClicked: sidebar.app.stopAll()
        }
        Divider {
            Layout.fillWidth: true
        }
        ListRow {
            objectName: "showHome"
            Layout.fillWidth: true
            implicitHeight: 44
            text: qsTr("This machine")
            onClicked: sidebar.app.showHome()

            contentItem: RowLayout {
                PlainText {
                    Layout.fillWidth: true
                    text: qsTr("This machine")
                    color: Theme.muted
                    font.pixelSize: Theme.body - 1
                }
                Badge {
                    filled: false
                    glyph: sidebar.app.machine.glyph
                    word: sidebar.app.machine.word
                    tone: sidebar.app.machine.tone
                }
            }
        }
    }
}
