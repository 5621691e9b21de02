import QtQuick
import Nodgate

Rectangle {
    id: bar

    signal zoomed(factor: real)
    signal fitted

    width: tools.width + 2
    height: tools.height + 2
    radius: Theme.radius + 1
    color: Theme.raised
    border.color: Theme.line

    Column {
        id: tools

        x: 1
        y: 1

        GlyphButton {
            objectName: "zoomIn"
            text: qsTr("Zoom in")
            keys: "+"
            glyph: "plus"
            onClicked: bar.zoomed(1.25)
        }
        GlyphButton {
            objectName: "zoomOut"
            text: qsTr("Zoom out")
            keys: "-"
            glyph: "minus"
            onClicked: bar.zoomed(0.8)
        }
        GlyphButton {
            objectName: "zoomFit"
            text: qsTr("Show all of it")
            keys: "0"
            glyph: "fit"
            onClicked: bar.fitted()
        }
    }
}
