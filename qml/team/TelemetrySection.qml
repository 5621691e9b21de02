import QtQuick
import QtQuick.Layouts
import Nodgate

DeskSection {
    id: section

    required property Workbench app
    readonly property IntegrationDesk desk: app.integrations
    readonly property var settings: desk.telemetry

    function apply(): void {
        desk.setTelemetry({endpoint: endpoint.text, service: service.text, header: header.text, trust: trust.text,
                              ocsf_file: events.text, decisions: decisions.ticked});
    }

    objectName: "telemetry"
    title: qsTr("Telemetry")
    detail: qsTr("Spans and decisions go to an OTLP/HTTP collector, and events to a file of OCSF lines. An empty field turns its part off. No run waits for either.")

    Connections {
        function onSucceeded(place: string): void {
            if (place === "telemetry")
                header.text = "";
        }

        target: section.desk
    }
    Repeater {
        model: section.desk.deliveries

        DeskRow {
            Layout.bottomMargin: 4
        }
    }
    Field {
        id: endpoint

        objectName: "endpoint"
        label: qsTr("Collector")
        hint: "http://localhost:4318"
        text: section.settings.endpoint ?? ""
        onAccepted: section.apply()
    }
    Field {
        id: service

        label: qsTr("Service name")
        text: section.settings.service ?? ""
        onAccepted: section.apply()
    }
    Field {
        id: header

        label: qsTr("Header")
        hint: section.settings.headers ? qsTr("Set: %1. “Name:” drops one").arg(section.settings.headers)
                                       : qsTr("Optional: Name: value")
        onAccepted: section.apply()
    }
    Field {
        id: trust

        label: qsTr("Root to trust")
        hint: qsTr("Optional: a certificate's file")
        text: section.settings.trust ?? ""
        onAccepted: section.apply()
    }
    Field {
        id: events

        objectName: "ocsfFile"
        label: qsTr("OCSF file")
        hint: "~/nodgate-events.jsonl"
        text: section.settings.ocsf_file ?? ""
        onAccepted: section.apply()
    }
    RowLayout {
        CheckMark {
            id: decisions

            Layout.fillWidth: true
            text: qsTr("Send each decision too")
            ticked: section.settings.decisions ?? false
            onClicked: ticked = !ticked
        }
        ActionButton {
            objectName: "flushTelemetry"
            visible: section.desk.deliveries.count > 0
            enabled: !section.desk.busy
            text: qsTr("Send now")
            flat: true
            onClicked: section.desk.flush()
        }
        ActionButton {
            objectName: "applyTelemetry"
            enabled: !section.desk.busy
            text: qsTr("Apply")
            onClicked: section.apply()
        }
    }
    DeskReply {
        app: section.app
        desk: section.desk
        places: ["telemetry"]
    }
}
