import QtQuick
import QtQuick.Controls.Basic
import Nodgate

// A run's task as it was given, with its lines.
Popup {
    id: sheet

    required property Workbench app

    y: parent.height + 4
    width: Math.min(parent.width, 720)
    height: Math.min(whole.implicitHeight, 360) + 2 * padding
    padding: 12
    focus: true

    background: Surface {}

    Scroller {
        anchors.fill: parent
        contentHeight: whole.implicitHeight

        SelectableText {
            id: whole

            objectName: "wholeTask"
            width: parent.width
            text: sheet.visible ? sheet.app.run.wholeTask : ""
        }
    }
}
