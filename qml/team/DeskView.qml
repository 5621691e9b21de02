import QtQuick
import QtQuick.Layouts
import Nodgate

// A column of sections, whose desk is read anew whenever it comes into view.
Scroller {
    id: view

    required property Workbench app
    required property Desk desk
    default property alias sections: column.data

    focus: true
    contentHeight: column.height + 36

    Timer {
        interval: 1
        running: view.visible && view.app.connection.online
        onTriggered: view.desk.refresh()
    }
    ColumnLayout {
        id: column

        x: Math.round((view.width - width) / 2)
        y: 4
        width: Math.min(view.width - 48, 680)
        spacing: 8
    }
}
