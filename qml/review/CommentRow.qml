import QtQuick
import QtQuick.Layouts
import Nodgate

ListRow {
    id: comment

    required property bool sent

    objectName: "comment"
    verticalPadding: 14
    leftPadding: 60
    rightPadding: 28
    focusPolicy: Qt.NoFocus
    Accessible.name: qsTr("Comment: %1").arg(text)

    contentItem: RowLayout {
        spacing: 10

        Badge {
            Layout.alignment: Qt.AlignTop
            filled: false
            glyph: comment.sent ? "check" : "speech"
            word: comment.sent ? qsTr("Sent") : qsTr("Not sent")
            tone: comment.sent ? Tone.Good : Tone.Accent
        }
        PlainText {
            Layout.fillWidth: true
            wrapMode: Text.Wrap
            text: comment.text
            font.pixelSize: Theme.body - 1
        }
    }
    background: Item {
        Rectangle {
            anchors.fill: parent
            anchors.margins: 5
            anchors.leftMargin: 48
            anchors.rightMargin: 16
            radius: Theme.radius
            color: Theme.raised
            border.color: comment.hovered ? Theme.accent : Theme.strongLine
        }
    }
}
