pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

// The tree of changed files, which follows the one that is being read.
Item {
    id: pane

    required property Changes changes
    required property int currentFile

    function follow(): void {
        const row = changes.fileTree.rowOf(currentFile);
        if (row >= 0)
            files.positionViewAtIndex(row, ListView.Contain);
    }

    implicitHeight: files.y + Math.max(files.contentHeight, 28)
    onCurrentFileChanged: follow()
    onVisibleChanged: laidOut.restart()

    Later {
        id: laidOut

        onTriggered: pane.follow()
    }
    SearchInput {
        id: filter

        objectName: "fileFilter"
        x: 14
        y: 8
        width: pane.width - 22
        visible: pane.changes.files.count > 5 || text !== ""
        placeholderText: qsTr("Filter files")
        onTextChanged: pane.changes.fileTree.filter = text
    }
    RowList {
        id: files

        objectName: "changedFiles"
        y: filter.visible ? filter.height + 16 : 0
        width: pane.width
        height: pane.height - y
        model: pane.changes.fileTree
        Accessible.name: qsTr("Changed files")

        delegate: FileRow {
            width: files.width
            current: file >= 0 && file === pane.currentFile
            onTicked: pane.changes.files.toggle(file)
            onClicked: file >= 0 ? pane.changes.rows.showFile(file) : pane.changes.fileTree.toggleFolder(index)
        }
    }
}
