pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

// A Tip over its parent that exists only while it is `active`.
Loader {
    id: area

    property string text

    anchors.fill: parent
    active: false

    sourceComponent: Item {
        Tip {
            text: area.text
            Component.onCompleted: visible = true
        }
    }
}
