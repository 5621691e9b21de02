pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

Scroller {
    id: home

    required property Workbench app

    function refresh(): void {
        app.machine.examine();
        app.machine.secrets.refresh();
        app.form.loadCatalog();
    }

    objectName: "homePage"
    focus: true
    contentHeight: column.y + column.height + 32

    Timer {
        interval: 1
        running: home.visible && home.app.connection.online
        onTriggered: home.refresh()
    }
    ColumnLayout {
        id: column

        x: Math.round((home.width - width) / 2)
        y: 48
        width: Math.min(home.width - 56, 620)
        spacing: 12

        Icon {
            Layout.preferredWidth: 44
            Layout.preferredHeight: 44
            name: "nodgate"
            color: Theme.accent
        }
        PlainText {
            Layout.fillWidth: true
            wrapMode: Text.Wrap
            text: qsTr("Let an agent work. Decide what leaves.")
            font.pixelSize: Theme.title + 4
            font.weight: Font.DemiBold
        }
        PlainText {
            Layout.fillWidth: true
            wrapMode: Text.Wrap
            lineHeight: 1.3
            color: Theme.muted
            text: qsTr("A sandboxed agent works on a private copy of your repository. A request that its policy does not list waits for your answer, and every decision gets a signed receipt.")
        }
        RowLayout {
            Layout.topMargin: 6
            spacing: 8

            ActionButton {
                objectName: "homeNewRun"
                text: qsTr("New run")
                glyph: "plus"
                primary: true
                onClicked: home.app.showForm()
            }
            ActionButton {
                objectName: "startDemo"
                enabled: !home.app.starting
                text: qsTr("Try the demo")
                glyph: "play"
                onClicked: home.app.startDemo()
            }
            Hint {
                Layout.leftMargin: 4
                text: qsTr("No key or network needed.")
            }
        }
        RowLayout {
            Layout.topMargin: 18

            Caption {
                Layout.fillWidth: true
                text: qsTr("What this machine can enforce")
            }
            Badge {
                objectName: "machineState"
                filled: false
                glyph: home.app.machine.glyph
                word: home.app.machine.word
                tone: home.app.machine.tone
            }
            ActionButton {
                objectName: "checkAgain"
                enabled: home.app.connection.online
                text: qsTr("Check again")
                glyph: "refresh"
                ink: Theme.muted
                flat: true
                onClicked: home.refresh()
            }
        }
        Section {
            objectName: "checks"
            Layout.topMargin: -8
            visible: home.app.machine.checks.count > 0
            inset: 0

            Repeater {
                model: home.app.machine.checks

                CheckRow {}
            }
        }
        Section {
            objectName: "agents"
            visible: home.app.form.installed.count > 0
            title: qsTr("Agents")
            inset: 0

            Repeater {
                model: home.app.form.installed

                CheckRow {}
            }
        }
        TeamSection {
            app: home.app
        }
        SecretsSection {
            secrets: home.app.machine.secrets
        }
        Section {
            title: qsTr("Public key")
            detail: qsTr("With it, others can check that an evidence bundle was signed on this machine.")

            CopyLine {
                objectName: "publicKey"
                app: home.app
                text: home.app.machine.publicKey
            }
        }
        WrapSection {
            app: home.app
        }
        DaemonSection {
            app: home.app
        }
    }
}
