import QtQuick
import QtQuick.Layouts
import Nodgate

PlainText {
    Layout.fillWidth: true
    wrapMode: Text.Wrap
    color: Theme.muted
    font.pixelSize: Theme.body - 1
}
