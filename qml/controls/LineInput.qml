import QtQuick
import QtQuick.Controls.Basic
import Nodgate

TextField {
    id: input

    implicitHeight: 32
    leftPadding: 10
    rightPadding: 10
    selectByMouse: true
    color: Theme.text
    placeholderTextColor: Theme.muted
    font.pixelSize: Theme.body

    background: InputFrame {
        lit: input.activeFocus
    }
}
