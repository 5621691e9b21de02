import QtQuick
import QtQuick.Controls.Basic
import Nodgate

Flickable {
    clip: true
    contentWidth: width
    boundsBehavior: Flickable.StopAtBounds
    ScrollBar.vertical: SlimScrollBar {}
}
