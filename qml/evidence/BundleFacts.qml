pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

RowList {
    id: list

    objectName: "bundleFacts"
    topMargin: 12
    bottomMargin: 12
    spacing: 8
    Accessible.name: qsTr("The bundle's signer, run and files")

    delegate: RowLayout {
        id: fact

        required property string title
        required property string detail
        required property string glyph
        required property string word
        required property int tone

        objectName: "fact:" + title
        width: list.width
        spacing: 10

        PlainText {
            Layout.leftMargin: 16
            Layout.preferredWidth: 140
            Layout.alignment: Qt.AlignTop
            text: fact.title
            color: Theme.muted
            font.pixelSize: Theme.body - 1
        }
        Flow {
            id: value

            Layout.fillWidth: true
            Layout.rightMargin: 16
            spacing: 8

            Badge {
                visible: fact.word !== ""
                filled: false
                glyph: fact.glyph
                word: fact.word
                tone: fact.tone
            }
            SelectableText {
                width: fact.detail.length < 16 ? implicitWidth : value.width
                visible: text !== ""
                text: fact.detail
                font.pixelSize: Theme.body - 1
            }
        }
    }
}
