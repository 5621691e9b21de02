import QtQuick
import QtQuick.Layouts
import Nodgate

// One link of task → runtime → permissions.
RowLayout {
    id: fact

    property string glyph
    property string text
    property string tip
    property bool follows: false

    objectName: "runFact"
    spacing: 6

    Icon {
        Layout.preferredWidth: 12
        Layout.preferredHeight: 12
        Layout.rightMargin: 2
        visible: fact.follows
        name: "arrow"
        color: Theme.muted
    }
    Icon {
        Layout.preferredWidth: 14
        Layout.preferredHeight: 14
        name: fact.glyph
        color: Theme.muted
    }
    PlainText {
        Layout.fillWidth: true
        text: fact.text
        font.pixelSize: Theme.body - 1

        HoverHandler {
            id: hover
        }
        LazyTip {
            active: hover.hovered
            text: fact.tip
        }
    }
}
