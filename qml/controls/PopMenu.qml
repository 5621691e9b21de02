import QtQuick
import QtQuick.Controls.Basic
import Nodgate

// Holds MenuEntry items, and opens below its parent.
Menu {
    y: parent ? parent.height + 4 : 0
    width: 260
    margins: 8
    padding: 5

    background: Surface {}
}
