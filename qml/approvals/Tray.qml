import Qt.labs.platform
import Nodgate

SystemTrayIcon {
    id: tray

    required property Workbench app
    required property ApprovalDesktop desktop
    readonly property string count: app.queue.waiting > 0 ? qsTr("%1 waiting").arg(app.queue.waiting)
                                                          : qsTr("Nothing waits")

    visible: true
    icon.source: desktop.trayIcon
    tooltip: qsTr("nodgate: %1").arg(count)
    onActivated: desktop.showQueue()

    menu: Menu {
        MenuItem {
            text: qsTr("Show approvals (%1)").arg(tray.count)
            onTriggered: tray.desktop.showQueue()
        }
        MenuSeparator {}
        MenuItem {
            text: qsTr("Stop all runs and deny all that waits")
            enabled: tray.app.anyLive && tray.app.connection.online
            onTriggered: tray.app.stopAll()
        }
    }
}
