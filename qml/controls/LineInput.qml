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
    // The style's placeholder would guess that its text is markup.
    Component.onCompleted: {
        for (let at = 0; at < children.length; ++at) {
            const label = children[at] as Text;
            if (label)
                label.textFormat = Text.PlainText;
        }
    }

    background: InputFrame {
        lit: input.activeFocus
    }
}
