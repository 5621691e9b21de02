pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

// Names to pick from. One that is chosen shows even where it is not among them, so none acts unseen.
RowLayout {
    id: chips

    required property string label
    required property var names
    required property var chosen
    property bool single: false
    readonly property var all: Array.from(new Set(Array.from(names).concat(Array.from(chosen))))

    signal picked(choice: var)

    function toggle(name: string): void {
        const others = single ? [] : Array.from(chosen).filter((each) => each !== name);
        picked(chosen.includes(name) ? others : others.concat([name]));
    }

    visible: all.length > 0
    spacing: 8

    PlainText {
        Layout.preferredWidth: 92
        Layout.alignment: Qt.AlignTop
        Layout.topMargin: 5
        text: chips.label
        color: Theme.muted
    }
    Flow {
        Layout.fillWidth: true
        spacing: 6

        Repeater {
            model: chips.all.length

            ActionButton {
                required property int index

                objectName: "chip:" + text
                implicitHeight: 26
                horizontalPadding: 9
                text: chips.all[index] ?? ""
                current: chips.chosen.includes(text)
                glyph: current ? "check" : ""
                ink: current ? Theme.accent : Theme.muted
                Accessible.role: Accessible.CheckBox
                Accessible.name: qsTr("%1: %2").arg(chips.label).arg(text)
                Accessible.checked: current
                onClicked: chips.toggle(text)
            }
        }
    }
}
