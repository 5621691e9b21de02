import QtQuick
import QtQuick.Controls.Basic
import Nodgate

ListView {
    clip: true
    currentIndex: -1
    boundsBehavior: Flickable.StopAtBounds
    Accessible.role: Accessible.List
    ScrollBar.vertical: SlimScrollBar {}
}
