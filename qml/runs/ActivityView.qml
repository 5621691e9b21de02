pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

RowList {
    id: list

    required property CurrentRun run
    // New rows scroll the view only while it stands at its end.
    property bool following: true

    objectName: "activity"
    model: run.timeline
    Accessible.name: qsTr("Activity")
    onContentYChanged: following = atYEnd
    onCountChanged: {
        following = following || count === 0;
        follow.restart();
    }
    onHeightChanged: follow.restart()

    delegate: ActivityRow {
        width: list.width
        onClicked: list.run.showReceipt(receipt)
    }

    Timer {
        id: follow

        interval: 0
        onTriggered: {
            if (list.following && !list.moving)
                list.positionViewAtEnd();
        }
    }
}
