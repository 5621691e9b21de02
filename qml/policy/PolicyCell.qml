import QtQuick
import Nodgate

// One labelled value of the form.
Column {
    id: cell

    // {key, label, hint, width, value, choices}
    required property var field
    required property int room
    readonly property string value: field.value ?? ""
    readonly property string label: field.label ?? ""
    readonly property var choices: field.choices ?? []
    readonly property bool typing: input.activeFocus
    property bool sending: false

    signal edited(value: string)

    function takeFocus(): void {
        input.forceActiveFocus();
    }

    objectName: "cell:" + field.key
    spacing: 3
    // What is being typed stays as typed, though the model tidies it.
    onValueChanged: {
        if (!sending)
            input.text = value;
    }
    onLabelChanged: input.text = field.value ?? ""
    Component.onCompleted: input.text = value

    PlainText {
        text: cell.label
        color: Theme.muted
        font.pixelSize: Theme.small
        Accessible.ignored: true
    }
    LineInput {
        id: input

        objectName: "input"
        visible: cell.choices.length === 0
        width: Math.min(cell.field.width ?? 0, cell.room)
        height: 30
        placeholderText: cell.field.hint ?? ""
        font.pixelSize: Theme.body - 1
        Accessible.name: cell.label
        onTextChanged: {
            if (!activeFocus)
                cursorPosition = 0;
        }
        onTextEdited: {
            cell.sending = true;
            cell.edited(text);
            cell.sending = false;
        }
    }
    Segments {
        visible: cell.choices.length > 0
        keys: cell.choices
        chosen: cell.value
        title: cell.label
        onPicked: (key) => cell.edited(key)
    }
}
