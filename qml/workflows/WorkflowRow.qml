import QtQuick
import QtQuick.Layouts
import Nodgate

ListRow {
    id: row

    required property string key
    required property string name
    required property string tally
    required property string started
    required property var shares
    required property string glyph
    required property string word
    required property int tone

    objectName: "workflow:" + name
    height: 62
    horizontalPadding: 12
    verticalPadding: 10
    cornerRadius: Theme.radius
    text: qsTr("%1: %2, %3").arg(name).arg(word).arg(tally)

    contentItem: GridLayout {
        columns: 2
        columnSpacing: 16
        rowSpacing: 2

        PlainText {
            Layout.fillWidth: true
            text: row.name
            font.weight: Font.DemiBold
        }
        Badge {
            Layout.alignment: Qt.AlignRight
            glyph: row.glyph
            word: row.word
            tone: row.tone
        }
        PlainText {
            Layout.fillWidth: true
            text: `${row.started} · ${row.tally}`
            color: Theme.muted
            font.pixelSize: Theme.body - 1
        }
        ShareBar {
            Layout.preferredWidth: 120
            shares: row.shares
        }
    }
}
