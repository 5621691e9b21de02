import QtQuick
import QtQuick.Layouts
import Nodgate

ColumnLayout {
    id: view

    required property ReceiptChain chain
    required property bool sealed

    signal verifyRequested

    spacing: 0

    RowLayout {
        Layout.margins: 6
        Layout.leftMargin: 16
        Layout.rightMargin: 16

        PlainText {
            Layout.fillWidth: true
            text: qsTr("%1 signed receipts, each linked to the last").arg(view.chain.count)
            color: Theme.muted
            font.pixelSize: Theme.body - 1
        }
        Badge {
            objectName: "sealState"
            glyph: view.sealed ? "lock" : "clock"
            word: view.sealed ? qsTr("Sealed") : qsTr("Not sealed yet")
            tone: view.sealed ? Tone.Good : Tone.Neutral
        }
        ActionButton {
            objectName: "verifyRun"
            text: qsTr("Verify")
            glyph: "shield_check"
            onClicked: view.verifyRequested()
        }
    }
    Divider {
        Layout.fillWidth: true
    }
    ReceiptBrowser {
        Layout.fillWidth: true
        Layout.fillHeight: true
        receipts: view.chain
    }
}
