import QtQuick
import Nodgate

// A column of sections, whose desk is read anew whenever it comes into view.
Scroller {
    id: view

    required property Workbench app
    required property Desk desk
    default property alias sections: column.data

    focus: true
    contentHeight: column.height + 50

    Timer {
        interval: 1
        running: view.visible && view.app.connection.online
        onTriggered: view.desk.refresh()
    }
    // A layout of Qt 6.4 misses heights that change while it is being resized.
    Column {
        id: column

        x: Math.round((view.width - width) / 2)
        y: 18
        width: Math.min(view.width - 48, 680)
        spacing: 22
    }
}
