pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Controls.Basic
import Nodgate

// It uses no layouts, since a graph makes hundreds of them at once.
AbstractButton {
    id: node

    required property int index
    required property string name
    required property rect place
    required property string glyph
    required property string word
    required property int tone
    required property bool gate
    required property string chain
    required property string identity
    required property string tierGlyph
    required property int tierTone
    required property int attempt
    required property int signatures
    property bool current: false
    property real zoom: 1
    // Too small for its details: only name and state, and those larger.
    readonly property bool distant: zoom < 0.72
    readonly property color ink: Theme.colorOf(tone)
    readonly property bool calm: tone === Tone.Neutral || tone === Tone.Good

    objectName: "node:" + name
    // Only its face is scaled: the software renderer loses a scaled border.
    x: Math.round(place.x * zoom)
    y: Math.round(place.y * zoom)
    width: Math.round(place.width * zoom)
    height: Math.round(place.height * zoom)
    hoverEnabled: true
    focusPolicy: Qt.NoFocus
    Accessible.role: Accessible.ListItem
    Accessible.name: qsTr("%1: %2").arg(name).arg(word)
    Accessible.description: `${chain}. ${identity}`
    Accessible.selected: current

    background: Rectangle {
        radius: Math.round((Theme.radius + 3) * node.zoom)
        color: Qt.tint(Theme.raised, node.hovered ? Theme.hover : Theme.tint(node.ink, node.calm ? 0 : 0.06))
        border.width: node.current ? 2 : 1
        border.color: node.current ? Theme.accent : node.calm ? Theme.strongLine : node.ink
    }

    Item {
        width: node.place.width
        height: node.place.height
        scale: node.zoom
        transformOrigin: Item.TopLeft

        Rectangle {
            x: 10
            y: node.distant ? 16 : 9
            width: node.distant ? 44 : 22
            height: width
            radius: node.gate ? width / 4 : width / 2
            color: Theme.tint(node.ink, 0.16)

            Icon {
                anchors.centerIn: parent
                width: node.distant ? 28 : 14
                height: width
                name: node.glyph
                color: node.ink
            }
        }
        PlainText {
            x: node.distant ? 64 : 39
            y: node.distant ? 39 - height : 11
            width: (node.distant ? parent.width : stateWord.x) - x - 8
            elide: Text.ElideMiddle
            text: node.name
            font.pixelSize: node.distant ? Math.min(25, Math.round(13 / node.zoom)) : Theme.body + 1
            font.weight: Font.DemiBold
            Accessible.ignored: true
        }
        PlainText {
            id: stateWord

            x: node.distant ? 64 : parent.width - width - 12
            y: node.distant ? 40 : 13
            text: node.word
            color: node.ink
            font.pixelSize: node.distant ? Math.min(21, Math.round(11 / node.zoom)) : Theme.small
            font.weight: Font.Medium
            Accessible.ignored: true
        }
        Item {
            x: 12
            y: 36
            width: parent.width - 24
            visible: !node.distant

            PlainText {
                width: parent.width
                text: node.chain
                color: Theme.muted
                font.pixelSize: Theme.small
            }
            Icon {
                y: 19
                width: 12
                height: 12
                name: node.identity === "" && !node.gate ? "" : node.tierGlyph
                color: Theme.colorOf(node.tierTone)
            }
            PlainText {
                x: 16
                y: 18
                width: marks.x - x - 6
                text: node.gate ? qsTr("Human gate") : node.identity
                color: Theme.muted
                font.pixelSize: Theme.small
            }
            Row {
                id: marks

                x: parent.width - width
                y: 17
                spacing: 8

                Repeater {
                    model: node.attempt > 1 ? 1 : 0

                    Badge {
                        filled: false
                        glyph: "refresh"
                        word: qsTr("Try %1").arg(node.attempt)
                        tone: Tone.Warn
                    }
                }
                Repeater {
                    model: node.signatures > 0 ? 1 : 0

                    Badge {
                        filled: false
                        glyph: "signature"
                        word: qsTr("%1 signed").arg(node.signatures)
                        tone: Tone.Good
                    }
                }
            }
        }
    }
}
