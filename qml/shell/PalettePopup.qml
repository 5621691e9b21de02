pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

Sheet {
    id: popup

    required property Workbench app
    readonly property CommandPalette choices: app.palette
    property int chosen: 0

    function move(steps: int): void {
        chosen = Math.max(0, Math.min(chosen + steps, list.count - 1));
        list.positionViewAtIndex(chosen, ListView.Contain);
    }

    function choose(row: int): void {
        if (row < list.count) {
            close();
            choices.choose(row);
        }
    }

    padding: 8
    onAboutToShow: {
        input.clear();
        choices.refresh();
        move(-chosen);
        input.forceActiveFocus();
    }

    ColumnLayout {
        objectName: "palette"
        anchors.fill: parent
        spacing: 6
        Accessible.role: Accessible.Dialog
        Accessible.name: qsTr("Command palette")

        SearchInput {
            id: input

            objectName: "paletteInput"
            Layout.fillWidth: true
            implicitHeight: 38
            placeholderText: qsTr("Find a run, a template or a command")
            Keys.onUpPressed: popup.move(-1)
            Keys.onDownPressed: popup.move(1)
            onAccepted: popup.choose(popup.chosen)
            onTextChanged: {
                popup.choices.query = text;
                popup.move(-popup.chosen);
            }
        }
        RowList {
            id: list

            objectName: "paletteList"
            Layout.fillWidth: true
            Layout.preferredHeight: 34 * Math.max(1, Math.min(count, 11.5))
            model: popup.choices
            Accessible.name: qsTr("Matches")

            delegate: ListRow {
                id: row

                required property int index
                required property string title
                required property string detail
                required property string keys
                required property string glyph
                required property int tone

                objectName: "choice:" + title
                width: list.width
                height: 34
                leftPadding: 10
                cornerRadius: Theme.radius
                focusPolicy: Qt.NoFocus
                current: index === popup.chosen
                text: title
                onClicked: popup.choose(index)

                contentItem: RowLayout {
                    spacing: 10

                    Icon {
                        name: row.glyph
                        color: Theme.colorOf(row.tone)
                    }
                    PlainText {
                        Layout.maximumWidth: list.width - 150
                        text: row.title
                    }
                    PlainText {
                        Layout.fillWidth: true
                        text: row.detail
                        color: Theme.muted
                        font.pixelSize: Theme.body - 1
                    }
                    KeyCap {
                        text: row.keys
                    }
                }
            }

            PlainText {
                anchors.centerIn: parent
                visible: list.count === 0
                text: qsTr("Nothing matches")
                color: Theme.muted
            }
        }
    }
}
