import QtQuick
import QtQuick.Layouts
import Nodgate

// One of a row of choices.
ListRow {
    id: segment

    Layout.fillWidth: true
    implicitHeight: 26
    horizontalPadding: 4
    cornerRadius: Theme.radius - 2
    opacity: enabled ? 1 : 0.45
    Accessible.role: Accessible.RadioButton
    Accessible.checked: current

    contentItem: PlainText {
        horizontalAlignment: Text.AlignHCenter
        verticalAlignment: Text.AlignVCenter
        text: segment.text
        color: segment.current ? Theme.text : Theme.muted
        font.pixelSize: Theme.body - 1
        Accessible.ignored: true
    }

    Rectangle {
        anchors.fill: parent
        radius: segment.cornerRadius
        color: Theme.clear
        border.color: segment.current ? Theme.accent : Theme.line
    }
}
