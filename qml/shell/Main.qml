import QtQuick
import QtQuick.Controls.Basic
import QtQuick.Layouts
import Nodgate

ApplicationWindow {
    id: root

    required property Workbench app

    width: Math.min(1440, Screen.desktopAvailableWidth)
    height: Math.min(900, Screen.desktopAvailableHeight)
    minimumWidth: 1024
    minimumHeight: 700
    title: app.queue.waiting > 0 ? qsTr("nodgate (%1 waiting)").arg(app.queue.waiting) : qsTr("nodgate")
    color: Theme.canvas
    font.pixelSize: Theme.body
    palette.highlight: Theme.primary
    palette.highlightedText: Theme.primaryText

    RowLayout {
        anchors.fill: parent
        spacing: 0

        Sidebar {
            Layout.fillHeight: true
            Layout.preferredWidth: Math.round(Math.max(200, Math.min(root.width * 0.17, 300)))
            app: root.app
        }
        Divider {
            Layout.fillHeight: true
        }
        Centre {
            Layout.fillWidth: true
            Layout.fillHeight: true
            app: root.app
        }
        Divider {
            Layout.fillHeight: true
        }
        ApprovalPanel {
            Layout.fillHeight: true
            Layout.preferredWidth: Math.round(Math.max(320, Math.min(root.width * 0.25, 440)))
            app: root.app
        }
    }
}
