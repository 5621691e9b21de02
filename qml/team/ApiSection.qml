import QtQuick
import QtQuick.Layouts
import Nodgate

DeskSection {
    id: section

    required property Workbench app
    readonly property IntegrationDesk desk: app.integrations
    readonly property bool serving: desk.apiUrl !== ""

    objectName: "api"
    title: qsTr("REST API")
    detail: qsTr("For your own programs, on loopback and with a token. It ends with the daemon.")

    RowLayout {
        spacing: 8

        Badge {
            objectName: "apiState"
            glyph: section.serving ? "check" : "minus"
            word: section.serving ? qsTr("On") : qsTr("Off")
            tone: section.serving ? Tone.Good : Tone.Neutral
        }
        SelectableText {
            objectName: "apiUrl"
            Layout.fillWidth: true
            visible: section.serving
            wrapMode: TextEdit.NoWrap
            text: section.desk.apiUrl
            font.family: Theme.mono
            font.pixelSize: Theme.body - 1
        }
        LineInput {
            id: port

            objectName: "apiPort"
            Layout.fillWidth: true
            visible: !section.serving
            placeholderText: qsTr("Optional: a port")
            Accessible.name: qsTr("Port")
            onAccepted: section.desk.startApi(text)
        }
        ActionButton {
            objectName: "switchApi"
            enabled: !section.desk.busy
            text: section.serving ? qsTr("Turn off") : qsTr("Turn on")
            onClicked: section.serving ? section.desk.stopApi() : section.desk.startApi(port.text)
        }
    }
    RowLayout {
        spacing: 2

        PlainText {
            Layout.fillWidth: true
            elide: Text.ElideMiddle
            text: qsTr("Token: %1").arg(section.desk.tokenFile)
            color: Theme.muted
            font.pixelSize: Theme.body - 1
        }
        GlyphButton {
            objectName: "showToken"
            text: qsTr("Show the token")
            glyph: "eye"
            onClicked: section.desk.showToken(false)
        }
        DoomButton {
            subject: ""
            text: qsTr("Make a new token")
            verb: qsTr("Replace the token")
            glyph: "refresh"
            onConfirmed: section.desk.showToken(true)
        }
    }
    DeskReply {
        app: section.app
        desk: section.desk
        places: ["api"]
    }
}
