pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

// A bar a host, as long as its requests. A click keeps the timeline to that host.
Column {
    id: chart

    required property Timeline timeline

    objectName: "traffic"
    bottomPadding: 6
    Accessible.role: Accessible.Chart
    Accessible.name: qsTr("Where the traffic went")

    Repeater {
        model: chart.timeline.traffic

        ListRow {
            id: bar

            required property string host
            required property string title
            required property real allowedShare
            required property real deniedShare
            required property string counts
            required property string volume

            objectName: "host:" + title
            width: chart.width
            height: 22
            current: host !== "" && chart.timeline.host === host
            text: `${title} ${counts} ${volume}`
            onClicked: chart.timeline.host = current ? "" : host

            contentItem: RowLayout {
                spacing: 10

                PlainText {
                    Layout.preferredWidth: Math.min(bar.width * 0.3, 220)
                    elide: Text.ElideLeft
                    text: bar.title
                    font.pixelSize: Theme.small
                }
                Item {
                    Layout.fillWidth: true
                    implicitHeight: 8

                    Rectangle {
                        width: bar.allowedShare > 0 ? Math.max(3, parent.width * bar.allowedShare - 2) : 0
                        height: 8
                        radius: 2
                        color: Theme.accent
                    }
                    Rectangle {
                        x: bar.allowedShare > 0 ? Math.max(5, parent.width * bar.allowedShare) : 0
                        width: bar.deniedShare > 0 ? Math.max(3, parent.width * bar.deniedShare - 2) : 0
                        height: 8
                        radius: 2
                        color: Theme.bad
                    }
                }
                PlainText {
                    Layout.preferredWidth: 132
                    text: bar.counts
                    color: Theme.muted
                    font.pixelSize: Theme.small
                }
                PlainText {
                    Layout.preferredWidth: 160
                    visible: bar.width > 620
                    horizontalAlignment: Text.AlignRight
                    text: bar.volume
                    color: Theme.muted
                    font.pixelSize: Theme.small
                }
            }
        }
    }
}
