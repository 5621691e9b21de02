import QtQuick
import QtQuick.Controls.Basic
import Nodgate

// A popup near the top of its parent. It is not modal: Escape or a click outside closes it.
Popup {
    x: Math.round((parent.width - width) / 2)
    y: 64
    width: Math.min(parent.width - 24, 560)
    margins: 12
    padding: 16
    focus: true

    background: Surface {}
}
