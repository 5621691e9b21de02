pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

// A section's head, a rule, or the button that adds one.
Item {
    id: row

    required property PolicyForm form
    required property int index
    required property string kind
    required property string path
    required property string title
    required property string detail
    required property var cells
    required property string fault
    required property bool marked
    readonly property bool rule: kind === "rule"
    readonly property int inset: rule ? 8 : 0
    property bool expanded: false

    function takeFocus(): void {
        (fields.itemAt(0) as PolicyCell).takeFocus();
    }

    objectName: kind + ":" + (kind === "head" ? title : path)
    height: body.y + body.height + (rule ? 14 : 8)
    onPathChanged: expanded = false

    Rectangle {
        visible: row.rule
        width: parent.width
        height: parent.height - 6
        radius: Theme.radius
        color: row.marked ? Theme.selection : Theme.raised
        border.color: row.fault !== "" ? Theme.bad : row.marked ? Theme.accent : Theme.line
    }
    Column {
        id: body

        x: row.inset
        y: row.kind === "head" ? 12 : row.rule ? 6 : 0
        width: parent.width - 2 * row.inset
        spacing: 5

        PlainText {
            visible: row.kind === "head"
            text: row.title
            font.pixelSize: Theme.large
            font.weight: Font.DemiBold
        }
        PlainText {
            visible: row.kind !== "adder" && text !== ""
            width: parent.width
            wrapMode: Text.Wrap
            text: row.detail
            color: Theme.muted
            font.pixelSize: Theme.body - 1
        }
        Repeater {
            model: row.index === 0 ? 1 : 0

            PresetChips {
                width: body.width
                form: row.form
            }
        }
        Flow {
            id: flow

            visible: row.cells.length > 0
            width: parent.width - (row.rule ? 50 : 0)
            spacing: 8

            Repeater {
                id: fields

                model: row.cells.length

                PolicyCell {
                    required property int index

                    field: row.cells[index] ?? ({})
                    room: flow.width
                    visible: !field.rare || value !== "" || row.expanded
                    onTypingChanged: row.expanded = row.expanded || (typing && field.rare === true)
                    onEdited: (typed) => row.form.setValue(row.index, index, typed)
                }
            }
        }
        ActionButton {
            objectName: "addRule"
            visible: row.kind === "adder"
            height: 28
            text: row.title
            glyph: "plus"
            flat: true
            ink: Theme.accent
            onClicked: row.form.addRule(row.index)
        }
        PlainText {
            objectName: "rowFault"
            visible: text !== ""
            width: parent.width
            wrapMode: Text.Wrap
            text: row.fault
            color: Theme.bad
            font.pixelSize: Theme.body - 1
        }
    }
    Row {
        visible: row.rule
        x: parent.width - width - 3
        y: body.y + flow.y + 16

        ActionButton {
            objectName: "moreConditions"
            visible: row.cells.length > 2
            width: 26
            text: row.expanded ? qsTr("Show only what is set") : qsTr("Show more conditions")
            glyph: "sliders"
            compact: true
            flat: true
            ink: row.expanded ? Theme.accent : Theme.muted
            onClicked: row.expanded = !row.expanded
        }
        GlyphButton {
            objectName: "removeRule"
            width: 26
            text: qsTr("Remove")
            glyph: "trash"
            onClicked: row.form.removeRule(row.index)
        }
    }
}
