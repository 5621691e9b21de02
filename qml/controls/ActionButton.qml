import QtQuick
import QtQuick.Controls.Basic
import Nodgate

Button {
    id: button

    property string glyph
    property bool primary: false
    // Shows the icon alone, with the text as a tip.
    property bool compact: false
    property bool iconOnly: compact
    // For a way to a page, while that page is shown.
    property bool current: false
    property string keys
    property color ink: primary ? Theme.primaryText : Theme.text

    implicitWidth: iconOnly ? 32 : Math.ceil(implicitContentWidth) + leftPadding + rightPadding
    implicitHeight: 32
    horizontalPadding: iconOnly ? 8 : 12
    hoverEnabled: true
    // A click leaves the keyboard where it was, which is mostly the terminal.
    focusPolicy: Qt.TabFocus
    opacity: enabled ? 1 : 0.45
    Accessible.name: text

    contentItem: Item {
        readonly property Item symbol: children[0].children[0]
        readonly property Item label: children[0].children[1]

        // Not the row's width, which comes a frame late: in a resize, Qt 6.4's layouts then miss it.
        implicitWidth: (button.glyph !== "" ? symbol.width + 6 : 0) + label.implicitWidth

        Row {
            anchors.centerIn: parent
            spacing: 6

            Icon {
                anchors.verticalCenter: parent.verticalCenter
                visible: button.glyph !== ""
                name: button.glyph
                color: button.ink
            }
            PlainText {
                anchors.verticalCenter: parent.verticalCenter
                visible: !button.iconOnly
                text: button.text
                color: button.ink
                font.weight: Font.Medium
                Accessible.ignored: true
            }
        }
    }
    background: Rectangle {
        radius: Theme.radius
        color: button.primary ? Theme.primary : button.current ? Theme.selection
             : button.flat ? Theme.clear : Theme.raised
        border.width: button.visualFocus ? 2 : button.primary || button.flat ? 0 : 1
        border.color: !button.visualFocus ? Theme.strongLine : button.primary ? Theme.text : Theme.accent

        Rectangle {
            anchors.fill: parent
            radius: Theme.radius
            visible: button.enabled && button.hovered
            color: Theme.tint(button.ink, button.down ? 0.16 : 0.08)
        }
    }

    // A resize often sets `compact`, and Qt 6.4's layouts miss a width that changes while they are at work.
    Binding {
        target: button
        property: "iconOnly"
        value: button.compact
        delayed: true
    }
    LazyTip {
        active: (button.compact || button.keys !== "") && (button.hovered || button.visualFocus)
        text: button.keys === "" ? button.text : `${button.text}  (${button.keys})`
    }
}
