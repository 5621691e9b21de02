pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

// The answers of all runs, newest first. A row opens its run.
RowList {
    id: list

    required property Workbench app
    readonly property ApprovalRecords records: app.queue.records

    objectName: "history"
    model: records.history
    focus: true
    ringed: currentIndex < 0
    keyNavigationEnabled: false
    highlightMoveDuration: 0
    Accessible.name: qsTr("Answered approvals")
    onAtYEndChanged: if (atYEnd && records.hasOlder) records.readOlder()
    Keys.onUpPressed: decrementCurrentIndex()
    Keys.onDownPressed: incrementCurrentIndex()

    delegate: ListRow {
        id: row

        required property string key
        required property string title
        required property string detail
        required property string note
        required property string glyph
        required property string word
        required property int tone

        objectName: "answer"
        width: list.width
        verticalPadding: 8
        current: ListView.isCurrentItem && list.activeFocus
        text: qsTr("%1: %2").arg(word).arg(title)
        onClicked: list.app.showRun(key)

        contentItem: Column {
            spacing: 3
            clip: true

            Badge {
                filled: false
                glyph: row.glyph
                word: row.word
                tone: row.tone
            }
            PlainText {
                width: row.availableWidth
                wrapMode: Text.WrapAnywhere
                maximumLineCount: 2
                elide: Text.ElideRight
                text: row.title
                font.family: Theme.mono
                font.pixelSize: Theme.small
            }
            PlainText {
                width: row.availableWidth
                visible: row.note !== ""
                text: qsTr("Note: %1").arg(row.note)
                font.pixelSize: Theme.small
            }
            PlainText {
                width: row.availableWidth
                wrapMode: Text.Wrap
                text: row.detail
                color: Theme.muted
                font.pixelSize: Theme.small
            }
        }

        Divider {
            anchors.bottom: parent.bottom
            width: parent.width
        }
    }

    EmptyState {
        parent: list
        anchors.centerIn: parent
        visible: list.count === 0
        glyph: "clock"
        title: qsTr("Nothing was answered yet")
        detail: qsTr("Every answer stays here for as long as its run is kept.")
    }
}
