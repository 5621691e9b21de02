pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Controls.Basic
import Nodgate

// The graph, which is dragged, scrolled and zoomed. The arrows walk through its nodes.
Pane {
    id: graph

    required property WorkflowNodes nodes
    // The size with no node's detail beside it, so that opening one leaves the zoom alone.
    required property size room
    readonly property int margin: 24
    readonly property real fitting: Math.min(1, (room.width - 2 * margin) / nodes.extent.width,
                                             (room.height - 2 * margin) / nodes.extent.height)
    // Until the user zooms, it fits where that leaves the names readable, or where they ask for it.
    property real chosenZoom: 0
    property bool whole: false
    readonly property real zoom: chosenZoom || (whole || fitting >= 0.36 ? Math.max(fitting, 0.05) : 0.8)

    signal entered

    function scrollTo(left: real, top: real): void {
        view.contentX = Math.round(Math.max(0, Math.min(left, view.contentWidth - width)));
        view.contentY = Math.round(Math.max(0, Math.min(top, view.contentHeight - height)));
    }

    // What is at this point of the view stays there.
    function zoomTo(factor: real, atX: real, atY: real): void {
        const point = mapToItem(sheet, atX, atY);
        const before = zoom;
        chosenZoom = Math.max(Math.min(fitting, 0.25), Math.min(factor, 1.6));
        scrollTo(sheet.x + point.x * zoom / before - atX, sheet.y + point.y * zoom / before - atY);
    }

    function zoomBy(factor: real): void {
        zoomTo(zoom * factor, width / 2, height / 2);
    }

    function fit(): void {
        nodes.selected = -1;
        chosenZoom = 0;
        whole = true;
        scrollTo(0, 0);
    }

    function reveal(row: int): void {
        const place = nodes.placeOf(row);
        const left = sheet.x + place.x * zoom - margin;
        const top = sheet.y + place.y * zoom - margin;
        const fullWidth = place.width * zoom + 2 * margin;
        const fullHeight = place.height * zoom + 2 * margin;
        if (row >= 0)
            scrollTo(Math.min(left, Math.max(view.contentX, left + fullWidth - width)),
                     Math.min(top, Math.max(view.contentY, top + fullHeight - height)));
    }

    function begin(): void {
        chosenZoom = 0;
        whole = false;
        scrollTo((view.contentWidth - width) / 2, 0);
        reveal(nodes.selected >= 0 ? nodes.selected : nodes.foremost());
    }

    objectName: "graph"
    padding: 0
    clip: true
    activeFocusOnTab: true
    Accessible.role: Accessible.Pane
    Accessible.name: qsTr("The workflow's graph")
    Keys.onLeftPressed: nodes.step(-1, 0)
    Keys.onRightPressed: nodes.step(1, 0)
    Keys.onUpPressed: nodes.step(0, -1)
    Keys.onDownPressed: nodes.step(0, 1)
    Keys.onReturnPressed: entered()
    Keys.onEnterPressed: entered()
    Keys.onDigit0Pressed: fit()
    Keys.onPressed: (event) => {
        if (event.key === Qt.Key_Plus || event.key === Qt.Key_Equal || event.key === Qt.Key_Minus)
            zoomBy(event.key === Qt.Key_Minus ? 0.8 : 1.25);
    }
    onWidthChanged: revealing.restart()
    onHeightChanged: revealing.restart()
    Component.onCompleted: beginning.start()

    background: Rectangle {
        color: Theme.panel

        FocusRing {
            radius: 0
            visible: graph.visualFocus
        }
    }

    Connections {
        function onLaidOut(): void {
            beginning.start();
        }

        function onSelectedChanged(): void {
            revealing.restart();
        }

        target: graph.nodes
    }
    // These two wait for the sizes that follow from a change.
    Later {
        id: beginning

        onTriggered: graph.begin()
    }
    Later {
        id: revealing

        onTriggered: graph.reveal(graph.nodes.selected)
    }
    GraphEdges {
        objectName: "edges"
        anchors.fill: parent
        nodes: graph.nodes
        corner: Qt.point(sheet.x - view.contentX, sheet.y - view.contentY)
        zoom: graph.zoom
        faint: Theme.strongLine
        ahead: Theme.fieldLine
        passed: Theme.good
        chosen: Theme.accent
    }
    Flickable {
        id: view

        objectName: "graphScroller"
        anchors.fill: parent
        contentWidth: Math.max(width, sheet.width + 2 * graph.margin)
        contentHeight: Math.max(height, sheet.height + 2 * graph.margin)
        boundsBehavior: Flickable.StopAtBounds
        ScrollBar.vertical: SlimScrollBar {}
        ScrollBar.horizontal: SlimScrollBar {}

        MouseArea {
            width: view.contentWidth
            height: view.contentHeight
            onClicked: {
                graph.nodes.selected = -1;
                graph.forceActiveFocus();
            }
            onWheel: (wheel) => {
                wheel.accepted = (wheel.modifiers & Qt.ControlModifier) !== 0;
                if (wheel.accepted)
                    graph.zoomTo(graph.zoom * Math.pow(1.0015, wheel.angleDelta.y), wheel.x - view.contentX, wheel.y - view.contentY);
            }
        }
        Item {
            id: sheet

            x: Math.round((view.contentWidth - width) / 2)
            y: Math.round((view.contentHeight - height) / 2)
            width: Math.floor(graph.nodes.extent.width * graph.zoom)
            height: Math.floor(graph.nodes.extent.height * graph.zoom)

            Repeater {
                model: graph.nodes

                GraphNode {
                    current: index === graph.nodes.selected
                    zoom: graph.zoom
                    onClicked: {
                        graph.nodes.selected = index;
                        graph.forceActiveFocus();
                    }
                    onDoubleClicked: graph.entered()
                }
            }
        }
    }
    ZoomBar {
        x: 12
        y: parent.height - height - 14
        onZoomed: (factor) => graph.zoomBy(factor)
        onFitted: graph.fit()
    }
}
