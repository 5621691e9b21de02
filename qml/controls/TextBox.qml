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

    background: InputFrame {
        lit: box.activeFocus
    }
}
