import QtQuick
import Nodgate

DeskSection {
    id: section

    required property Workbench app
    readonly property IntegrationDesk desk: app.integrations

    objectName: "telemetryExport"
    title: qsTr("Export a past run or workflow")

    Field {
        id: subject

        objectName: "subject"
        label: qsTr("Name or id")
    }
    Field {
        id: file

        objectName: "file"
        label: qsTr("OCSF file")
        hint: qsTr("With none, it goes to the collector")
        onAccepted: send.enabled && send.clicked()

        ActionButton {
            id: send

            objectName: "send"
            enabled: subject.filled && !section.desk.busy
            text: file.filled ? qsTr("Write") : qsTr("Send")
            onClicked: section.desk.exportTelemetry(subject.text, section.app.workflows.knows(subject.text), file.text)
        }
    }
    DeskReply {
        app: section.app
        desk: section.desk
        places: ["export"]
    }
}
