import QtQuick
import QtQuick.Layouts
import Nodgate

// A quiet sentence that wraps, in a layout.
PlainText {
    Layout.fillWidth: true
    wrapMode: Text.Wrap
    color: Theme.muted
    font.pixelSize: Theme.body - 1
}
