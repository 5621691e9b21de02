import QtQuick
import QtQuick.Layouts
import Nodgate

// One answer for every selected card.
Rectangle {
    id: bar

    required property ApprovalQueue queue

    function select(): void {
        deny.forceActiveFocus(Qt.TabFocusReason);
    }

    objectName: "batch"
    visible: queue.ticked > 0
    implicitHeight: 86
    color: Theme.raised

    Connections {
        target: bar.queue

        function onTickedChanged(): void {
            allow.restart();
        }
    }
    Divider {
        width: parent.width
    }
    ColumnLayout {
        x: 12
        y: 7
        width: parent.width - 24
        spacing: 4

        RowLayout {
            spacing: 0

            PlainText {
                Layout.fillWidth: true
                text: qsTr("%1 selected").arg(bar.queue.ticked)
                font.weight: Font.DemiBold
            }
            ActionButton {
                objectName: "tickRuns"
                text: qsTr("Whole run")
                horizontalPadding: 8
                ink: Theme.accent
                flat: true
                onClicked: bar.queue.tickWholeRuns()
            }
            ActionButton {
                objectName: "tickAll"
                text: qsTr("All")
                horizontalPadding: 8
                ink: Theme.accent
                flat: true
                onClicked: bar.queue.tickAll(true)
            }
            ActionButton {
                objectName: "tickNone"
                text: qsTr("Select none")
                glyph: "cross"
                compact: true
                flat: true
                onClicked: bar.queue.tickAll(false)
            }
        }
        RowLayout {
            spacing: 6

            ActionButton {
                id: deny

                objectName: "denyTicked"
                text: qsTr("Deny %1").arg(bar.queue.ticked)
                ink: Theme.bad
                onClicked: bar.queue.denyTicked()
            }
            AllowButton {
                id: allow

                objectName: "allowTicked"
                Layout.fillWidth: true
                text: bar.queue.ticked === 1 ? qsTr("Allow it once") : qsTr("Allow %1, once each").arg(bar.queue.ticked)
                onClicked: bar.queue.allowTicked()
            }
        }
    }
}
