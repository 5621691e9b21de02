import QtQuick
import QtQuick.Layouts
import Nodgate

// A labelled line of the form's runtime step.
RowLayout {
    id: field

    required property string label
    property alias input: input

    spacing: 8

    PlainText {
        Layout.preferredWidth: 92
        text: field.label
        color: Theme.muted
    }
    LineInput {
        id: input

        Layout.fillWidth: true
        Layout.preferredWidth: 1
        Accessible.name: field.label
    }
}
