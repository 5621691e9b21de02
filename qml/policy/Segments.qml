pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Controls.Basic
import Nodgate

// One of a few words. The choice stays with the model: a click only asks for the change.
Rectangle {
    id: segments

    required property var keys
    property var labels: keys
    property string chosen
    property string title

    signal picked(key: string)

    implicitWidth: row.implicitWidth + 4
    implicitHeight: 30
    radius: Theme.radius
    color: Theme.panel
    border.color: Theme.strongLine

    Row {
        id: row

        x: 2
        y: 2

        Repeater {
            model: segments.keys.length

            AbstractButton {
                id: segment

                required property int index
                readonly property string key: segments.keys[index] ?? ""
                readonly property bool current: key === segments.chosen
                readonly property color ink: key === "allow" ? Theme.good : key === "deny" ? Theme.bad
                                           : key === "ask" || key === "warn" ? Theme.warn : Theme.text

                objectName: "choice:" + key
                height: segments.height - 4
                horizontalPadding: 8
                hoverEnabled: true
                text: key === "" ? qsTr("inherit") : segments.labels[index] ?? ""
                Accessible.role: Accessible.RadioButton
                Accessible.name: qsTr("%1: %2").arg(segments.title).arg(text)
                Accessible.checked: current
                onClicked: segments.picked(key)

                contentItem: PlainText {
                    verticalAlignment: Text.AlignVCenter
                    text: segment.text
                    color: segment.current ? segment.ink : Theme.muted
                    font.pixelSize: Theme.body - 1
                    Accessible.ignored: true
                }
                background: Rectangle {
                    radius: Theme.radius - 2
                    color: segment.current ? Theme.raised : segment.hovered ? Theme.hover : Theme.clear
                    border.width: segment.visualFocus ? 2 : segment.current ? 1 : 0
                    border.color: segment.visualFocus ? Theme.accent : Theme.tint(segment.ink, 0.6)
                }
            }
        }
    }
}
