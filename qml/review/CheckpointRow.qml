import QtQuick
import QtQuick.Layouts
import Nodgate

Item {
    id: row

    required property string checkpoint
    required property string time
    required property string reason
    required property string extent
    property bool canRewind: true
    property bool canFork: true

    signal rewindRequested
    signal forkRequested

    objectName: "checkpoint:" + checkpoint
    height: 52
    Accessible.role: Accessible.ListItem
    Accessible.name: `${time} ${title.text} ${reason} ${extent}`

    RowLayout {
        x: 16
        anchors.verticalCenter: parent.verticalCenter
        width: parent.width - 32
        spacing: 6

        PlainText {
            Layout.rightMargin: 6
            text: row.time
            color: Theme.muted
            font.family: Theme.mono
            font.pixelSize: Theme.small
        }
        ColumnLayout {
            spacing: 2

            PlainText {
                id: title

                Layout.fillWidth: true
                text: qsTr("Checkpoint %1").arg(row.checkpoint)
            }
            PlainText {
                Layout.fillWidth: true
                text: `${row.reason} · ${row.extent}`
                color: Theme.muted
                font.pixelSize: Theme.small
            }
        }
        ActionButton {
            objectName: "rewind"
            enabled: row.canRewind
            text: qsTr("Rewind")
            glyph: "rewind"
            onClicked: row.rewindRequested()
        }
        ActionButton {
            objectName: "fork"
            enabled: row.canFork
            text: qsTr("Fork")
            glyph: "fork"
            onClicked: row.forkRequested()
        }
    }
    Divider {
        anchors.bottom: parent.bottom
        width: parent.width
        opacity: 0.5
    }
}
