import QtQuick
import QtQuick.Controls.Basic
import Nodgate

// Lets keys scroll `view`, and keeps whatever Tab reaches within it in sight.
Item {
    id: keys

    required property Flickable view
    property bool ringed: true
    readonly property Item focused: Window.activeFocusItem

    function scrollBy(step: real): void {
        const top = view.originY;
        view.contentY = Math.max(top, Math.min(view.contentY + step, top + view.contentHeight - view.height));
    }

    function scroll(event: KeyEvent): void {
        const steps = new Map([[Qt.Key_Up, -40], [Qt.Key_Down, 40],
                               [Qt.Key_PageUp, 40 - height], [Qt.Key_PageDown, height - 40],
                               [Qt.Key_Home, -view.contentHeight], [Qt.Key_End, view.contentHeight]]);
        if (!event.accepted && steps.has(event.key) && view.contentHeight > view.height) {
            scrollBy(steps.get(event.key));
            event.accepted = true;
        }
    }

    parent: view
    anchors.fill: parent
    onFocusedChanged: {
        let item = focused;
        while (item && item !== view.contentItem)
            item = item.parent;
        // A clicked item must not move under the pointer.
        const control = focused as Control;
        if (!item || (control && control.focusReason === Qt.MouseFocusReason) || focused.height > height)
            return;
        const top = focused.mapToItem(view, 0, 0).y;
        if (top < 0 || top + focused.height > height)
            scrollBy(top < 0 ? top - 24 : top + focused.height + 24 - height);
    }

    FocusRing {
        visible: keys.ringed && keys.focused === keys.view && keys.view.activeFocusOnTab
    }
}
