import QtQuick
import Nodgate

// Works only once it has stood still, and never by Enter.
ActionButton {
    function restart(): void {
        arming.restart();
    }

    enabled: arming.armed
    glyph: "check"
    primary: true
    // Some desktop themes let Enter press a button. It is the key that people type blind.
    Keys.onPressed: (event) => event.accepted = event.key === Qt.Key_Return || event.key === Qt.Key_Enter
    Keys.onReleased: (event) => event.accepted = event.key === Qt.Key_Return || event.key === Qt.Key_Enter

    Arming {
        id: arming
    }
}
