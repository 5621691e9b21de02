pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

DeskSection {
    id: section

    required property Workbench app
    readonly property IntegrationDesk desk: app.integrations

    objectName: "webhooks"
    title: qsTr("Webhooks")
    detail: qsTr("Signed requests that tell a service of yours what waits or has ended.")

    Connections {
        function onSucceeded(place: string): void {
            if (place === "webhooks" && section.desk.handout !== "")
                address.text = "";
        }

        target: section.desk
    }
    Repeater {
        model: section.desk.webhooks

        DeskRow {
            id: webhook

            Layout.bottomMargin: 6

            GlyphButton {
                objectName: "testWebhook"
                text: qsTr("Send a test")
                glyph: "play"
                onClicked: section.desk.testWebhook(webhook.key)
            }
            DoomButton {
                subject: webhook.key
                text: qsTr("Remove this webhook")
                onConfirmed: section.desk.removeWebhook(webhook.key)
            }
        }
    }
    Field {
        id: address

        objectName: "url"
        label: qsTr("URL")
        hint: "https://hooks.example.com/nodgate"
        onAccepted: add.enabled && add.clicked()

        ActionButton {
            id: add

            objectName: "addWebhook"
            enabled: address.filled && events.chosen.length > 0 && !section.desk.busy
            text: qsTr("Add")
            onClicked: section.desk.addWebhook(address.text, events.chosen, trust.text)
        }
    }
    Field {
        id: trust

        visible: address.text.trim().toLowerCase().startsWith("https:")
        label: qsTr("Root to trust")
        hint: qsTr("Optional: a certificate's file")
    }
    NameChips {
        id: events

        label: qsTr("Events")
        names: section.desk.eventTypes
        chosen: ["approval.waiting"]
        onPicked: (choice) => chosen = choice
    }
    DeskReply {
        app: section.app
        desk: section.desk
        places: ["webhooks"]
    }
}
