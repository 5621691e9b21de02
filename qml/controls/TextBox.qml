import QtQuick
import QtQuick.Controls.Basic
import Nodgate

// A field that grows with its lines.
TextArea {
    id: box

    padding: 8
    leftPadding: 10
    textFormat: TextEdit.PlainText
    wrapMode: TextEdit.Wrap
    selectByMouse: true
    color: Theme.text
    placeholderTextColor: Theme.muted
    Keys.onTabPressed: box.nextItemInFocusChain(true).forceActiveFocus(Qt.TabFocusReason)
    Keys.onBacktabPressed: box.nextItemInFocusChain(false).forceActiveFocus(Qt.BacktabFocusReason)
    // The style's placeholder would guess that its text is markup.
    Component.onCompleted: {
        for (let at = 0; at < children.length; ++at) {
            const label = children[at] as Text;
            if (label)
                label.textFormat = Text.PlainText;
        }
    }

    background: InputFrame {
        lit: box.activeFocus
    }
}
