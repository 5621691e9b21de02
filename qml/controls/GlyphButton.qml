import QtQuick
import Nodgate

// A quiet icon, with its text as a tip.
ActionButton {
    ink: Theme.muted
    compact: true
    flat: true
}
