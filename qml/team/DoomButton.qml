import QtQuick
import Nodgate

// Takes something away at a second click, which falls on another button.
Row {
    id: doom

    required property string text
    // Whatever was asked about another subject no longer holds.
    required property string subject
    property string verb: qsTr("Remove")
    property string glyph: "trash"
    property bool asking: false

    signal confirmed

    spacing: 2
    onSubjectChanged: asking = false

    ActionButton {
        objectName: "confirm"
        visible: doom.asking
        text: doom.verb
        ink: Theme.bad
        onClicked: {
            doom.asking = false;
            doom.confirmed();
        }
    }
    GlyphButton {
        objectName: "doom"
        text: doom.asking ? qsTr("Cancel") : doom.text
        glyph: doom.asking ? "cross" : doom.glyph
        onClicked: doom.asking = !doom.asking
    }
}
