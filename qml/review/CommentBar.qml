import QtQuick
import QtQuick.Controls.Basic
import QtQuick.Layouts
import Nodgate

// The open comment, and the button that sends them all.
Rectangle {
    id: bar

    required property Review review
    required property bool live
    // Whether the room is needed for something else.
    property bool yielding: false
    readonly property bool editing: review.editing !== ""

    signal finished

    objectName: "commentBar"
    visible: editing || (review.unsentCount > 0 && !yielding) || review.error !== ""
    implicitHeight: column.implicitHeight + 20
    color: Theme.panel
    onEditingChanged: editing ? input.forceActiveFocus() : finished()

    Divider {
        width: bar.width
    }
    ColumnLayout {
        id: column

        x: 16
        y: 10
        width: bar.width - 32
        spacing: 8

        Scroller {
            Layout.fillWidth: true
            Layout.preferredHeight: 64
            visible: bar.editing

            TextArea.flickable: TextBox {
                id: input

                objectName: "commentInput"
                placeholderText: qsTr("What should the agent change here?")
                text: bar.review.draft
                Accessible.name: qsTr("Comment")
                onTextChanged: bar.review.draft = text
                Keys.onEscapePressed: bar.review.finishEditing()
                Keys.onPressed: (event) => {
                    event.accepted = (event.key === Qt.Key_Return || event.key === Qt.Key_Enter)
                                     && (event.modifiers & Qt.ControlModifier) !== 0;
                    if (event.accepted)
                        bar.review.finishEditing();
                }
            }
        }
        Callout {
            objectName: "commentError"
            Layout.fillWidth: true
            text: bar.review.error
        }
        RowLayout {
            spacing: 8

            PlainText {
                Layout.fillWidth: true
                elide: Text.ElideMiddle
                text: bar.editing ? bar.review.editing
                    : bar.review.strayCount > 0 ? qsTr("Comments to send: %1, of which %2 on lines that have changed")
                                                      .arg(bar.review.unsentCount).arg(bar.review.strayCount)
                                                : qsTr("Comments to send: %1").arg(bar.review.unsentCount)
                color: Theme.muted
                font.pixelSize: Theme.body - 1
            }
            ActionButton {
                objectName: "deleteComment"
                visible: bar.editing
                text: qsTr("Delete")
                flat: true
                onClicked: bar.review.removeOpen()
            }
            ActionButton {
                objectName: "keepComment"
                visible: bar.editing
                text: qsTr("Done")
                keys: qsTr("Ctrl+Enter")
                onClicked: bar.review.finishEditing()
            }
            ActionButton {
                objectName: "sendComments"
                enabled: bar.review.unsentCount > 0 && !bar.review.sending
                text: bar.live ? qsTr("Send to the agent") : qsTr("Resume with them")
                glyph: "speech"
                primary: true
                onClicked: bar.review.send()
            }
        }
    }
}
