import QtQuick
import QtQuick.Controls.Basic
import Nodgate

ListView {
    // Rows beyond the edge would be made later, and Qt 6.4 loses track of them if the model is reset first.
    cacheBuffer: 0
    clip: true
    currentIndex: -1
    boundsBehavior: Flickable.StopAtBounds
    Accessible.role: Accessible.List
    ScrollBar.vertical: SlimScrollBar {}
}
