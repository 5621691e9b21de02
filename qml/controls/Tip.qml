import QtQuick
import QtQuick.Controls.Basic
import Nodgate

ToolTip {
    id: tip

    delay: 500
    timeout: 4000 + 40 * text.length
    padding: 8
    width: Math.min(implicitWidth, 380)

    contentItem: PlainText {
        objectName: "tipText"
        text: tip.text
        wrapMode: Text.Wrap
        font.pixelSize: Theme.body - 1
    }
    background: Rectangle {
        color: Theme.raised
        border.color: Theme.strongLine
        radius: Theme.radius
    }
}
