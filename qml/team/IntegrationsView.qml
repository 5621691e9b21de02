import QtQuick
import Nodgate

DeskView {
    id: view

    desk: app.integrations

    ApiSection {
        app: view.app
    }
    WebhookSection {
        app: view.app
    }
    TelemetrySection {
        app: view.app
    }
    TelemetryExport {
        app: view.app
    }
}
