pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

RowList {
    id: list

    required property Workbench app
    readonly property ApprovalRecords records: app.queue.records

    objectName: "grants"
    model: records.grants
    focus: true
    spacing: 8
    ringed: currentIndex < 0
    keyNavigationEnabled: false
    highlightMoveDuration: 0
    Accessible.name: qsTr("Grants")
    Keys.onUpPressed: decrementCurrentIndex()
    Keys.onDownPressed: incrementCurrentIndex()

    delegate: FocusScope {
        id: row

        required property string key
        required property string title
        required property string detail
        required property string note
        required property string glyph
        required property string word
        required property int tone

        objectName: "grant"
        width: list.width
        height: Math.ceil(column.height) + 18
        Accessible.role: Accessible.ListItem
        Accessible.name: title

        Rectangle {
            x: 12
            width: parent.width - 24
            height: parent.height
            radius: Theme.radius + 3
            color: Theme.raised
            border.color: row.activeFocus ? Theme.accent : Theme.line
        }
        Column {
            id: column

            x: 24
            y: 7
            width: parent.width - 48
            spacing: 6
            clip: true

            RowLayout {
                width: parent.width

                Badge {
                    glyph: row.glyph
                    word: row.word
                    tone: row.tone
                }
                ActionButton {
                    objectName: "revoke"
                    Layout.alignment: Qt.AlignRight
                    implicitHeight: 26
                    focus: true
                    text: qsTr("Revoke")
                    ink: Theme.bad
                    onClicked: list.records.revoke(row.key)
                }
            }
            PlainText {
                width: parent.width
                wrapMode: Text.Wrap
                text: row.title
                font.weight: Font.DemiBold
            }
            PlainText {
                width: parent.width
                wrapMode: Text.Wrap
                text: row.detail
                color: Theme.muted
                font.pixelSize: Theme.small
            }
            RuleText {
                width: parent.width
                text: row.note
            }
        }
    }

    EmptyState {
        parent: list
        anchors.centerIn: parent
        visible: list.count === 0
        glyph: "key"
        title: qsTr("No grant is in force")
        detail: qsTr("Allow a card for its run, its repository or a time, and the rule that this makes shows here.")
    }
}
