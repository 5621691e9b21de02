pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

Item {
    id: view

    required property Timeline timeline
    required property WindowSettings settings
    property bool charted: settings.value("trafficChart", true)
    // In the order of Timeline.Topic.
    readonly property var topics: [qsTr("All"), qsTr("Commands"), qsTr("Requests"), qsTr("Files"), qsTr("Findings"),
        qsTr("Approvals"), qsTr("Denied")]

    ColumnLayout {
        anchors.fill: parent
        spacing: 0

        GridLayout {
            Layout.margins: 6
            Layout.leftMargin: 10
            Layout.rightMargin: 10
            columns: view.width > 720 ? 2 : 1
            rowSpacing: 4

            Row {
                Repeater {
                    model: view.topics

                    ListRow {
                        id: chip

                        required property int index
                        required property string modelData

                        objectName: "topic:" + modelData
                        horizontalPadding: 7
                        verticalPadding: 6
                        cornerRadius: Theme.radius
                        current: view.timeline.topic === index
                        text: modelData
                        onClicked: view.timeline.topic = index

                        contentItem: PlainText {
                            text: chip.text
                            color: chip.current ? Theme.text : Theme.muted
                            font.pixelSize: Theme.body - 1
                        }
                    }
                }
            }
            RowLayout {
                SearchInput {
                    objectName: "activitySearch"
                    Layout.fillWidth: true
                    Layout.leftMargin: 4
                    placeholderText: qsTr("Filter the activity")
                    onTextChanged: view.timeline.search = text
                }
                ActionButton {
                    objectName: "switchChart"
                    enabled: view.timeline.traffic.count > 0
                    text: view.charted ? qsTr("Hide the traffic chart") : qsTr("Show the traffic chart")
                    glyph: "bars"
                    ink: view.charted ? Theme.accent : Theme.muted
                    compact: true
                    flat: true
                    onClicked: {
                        view.charted = !view.charted;
                        view.timeline.host = "";
                        view.settings.setValue("trafficChart", view.charted);
                    }
                }
            }
        }
        Divider {
            Layout.fillWidth: true
        }
        ActivityList {
            id: list

            Layout.fillWidth: true
            Layout.fillHeight: true
            timeline: view.timeline
        }
        // Below the list, so that a new host moves no row.
        Divider {
            Layout.fillWidth: true
            visible: chart.visible
        }
        TrafficChart {
            id: chart

            Layout.fillWidth: true
            visible: view.charted && view.timeline.traffic.count > 0
            topPadding: 6
            timeline: view.timeline
        }
    }
    EmptyState {
        anchors.centerIn: parent
        visible: list.count === 0 && (view.timeline.topic !== Timeline.Everything || view.timeline.search !== "")
        glyph: "search"
        title: qsTr("Nothing matches")
        detail: qsTr("Choose All, or empty the filter.")
    }
}
