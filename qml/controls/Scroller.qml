import QtQuick
import QtQuick.Controls.Basic
import Nodgate

Flickable {
    id: scroller

    clip: true
    contentWidth: width
    boundsBehavior: Flickable.StopAtBounds
    ScrollBar.vertical: SlimScrollBar {}
    Keys.onPressed: (event) => keys.scroll(event)

    KeyScroll {
        id: keys

        view: scroller
    }
}
