import QtQuick
import QtQuick.Controls.Basic
import Nodgate

ListView {
    id: list

    // Whether the whole list shows that it has the keyboard.
    property bool ringed: true

    // Rows beyond the edge would be made later, and Qt 6.4 loses track of them if the model is reset first.
    cacheBuffer: 0
    clip: true
    currentIndex: -1
    boundsBehavior: Flickable.StopAtBounds
    Accessible.role: Accessible.List
    activeFocusOnTab: activeFocus || contentHeight > height
    ScrollBar.vertical: SlimScrollBar {}
    // A list with keys of its own turns keyNavigationEnabled off.
    Keys.onPressed: (event) => {
        if (keyNavigationEnabled)
            keys.scroll(event);
    }

    KeyScroll {
        id: keys

        view: list
        ringed: list.ringed
    }
}
