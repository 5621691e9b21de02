import QtQuick
import Nodgate

// A Tip over its parent that exists only while it is `active`.
Loader {
    id: area

    property string text

    anchors.fill: parent
    active: false
    source: Qt.resolvedUrl("Tip.qml")
    onLoaded: {
        const tip = item as Tip;
        tip.parent = area;
        tip.text = text;
        tip.visible = true;
    }
}
