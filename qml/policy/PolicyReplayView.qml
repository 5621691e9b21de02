pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

Item {
    id: view

    required property PolicyEditor editor

    objectName: "replayed"

    PlainText {
        id: summary

        width: parent.width
        padding: 16
        wrapMode: Text.Wrap
        text: view.editor.replaySummary
        font.weight: Font.DemiBold
    }
    RowList {
        id: list

        anchors.fill: parent
        anchors.topMargin: summary.height
        model: view.editor.replayed
        Accessible.name: qsTr("Decisions that would change")

        delegate: Column {
            id: change

            required property string title
            required property string detail
            required property string glyph
            required property string word
            required property int tone

            leftPadding: 16
            bottomPadding: 12
            spacing: 3

            Badge {
                filled: false
                glyph: change.glyph
                word: change.word
                tone: change.tone
            }
            PlainText {
                width: list.width - 32
                text: change.title
                font.family: Theme.mono
                font.pixelSize: Theme.body - 1
            }
            PlainText {
                width: list.width - 32
                wrapMode: Text.Wrap
                text: change.detail
                color: Theme.muted
                font.pixelSize: Theme.small
            }
        }
    }
}
