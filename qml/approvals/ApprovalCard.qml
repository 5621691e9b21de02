pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

// Nothing that the daemon sends later changes a card's height, so the cards below stay put.
FocusScope {
    id: card

    required property Approval approval
    required property ApprovalQueue queue
    // Null while it is folded.
    property CardDetails details

    signal runRequested

    // Takes the keyboard for the card as a whole, and never for the button that had it last.
    function select(): void {
        frame.forceActiveFocus();
    }

    objectName: "card"
    height: Math.ceil(column.height) + 20
    Accessible.role: Accessible.Grouping
    Accessible.name: qsTr("%1 asks: %2").arg(approval.runName).arg(approval.title)
    Keys.onRightPressed: approval.folded = false
    Keys.onLeftPressed: approval.folded = true
    Keys.onSpacePressed: approval.ticked = !approval.ticked
    // An answer needs Alt, so that text typed here by mistake gives none.
    Keys.onPressed: (event) => {
        if (event.modifiers !== Qt.AltModifier || event.isAutoRepeat)
            return;
        if (event.key === Qt.Key_A || event.key === Qt.Key_N)
            approval.folded = false;
        if (event.key === Qt.Key_A && keyArming.armed)
            approval.allow();
        else if (event.key === Qt.Key_D)
            approval.deny("");
        else if (event.key === Qt.Key_N && details)
            details.answers.writeNote();
    }

    Rectangle {
        id: frame

        anchors.fill: parent
        focus: true
        radius: Theme.radius + 3
        color: Theme.raised
        border.width: card.activeFocus ? 2 : 1
        border.color: card.activeFocus || card.approval.ticked ? Theme.accent
                    : card.approval.open ? Theme.tint(Theme.warn, 0.6) : Theme.line
        Accessible.role: Accessible.ListItem
        Accessible.name: card.Accessible.name
    }
    Arming {
        id: keyArming

        anchors.bottom: parent.bottom
        visible: card.activeFocus && card.details !== null && !card.details.answers.writingNote
    }
    Column {
        id: column

        x: 12
        y: 8
        width: parent.width - 24
        spacing: 6
        clip: true

        RowLayout {
            width: parent.width
            spacing: 4

            CheckMark {
                objectName: "tick"
                visible: card.queue.count > 1
                enabled: card.approval.open
                focusPolicy: Qt.NoFocus
                ticked: card.approval.ticked
                Accessible.name: qsTr("Select for a batch answer")
                onClicked: card.approval.ticked = !ticked
            }
            ListRow {
                objectName: "asker"
                Layout.fillWidth: true
                horizontalPadding: 0
                implicitHeight: 25
                cornerRadius: 4
                text: (card.approval.kind === "gate" ? qsTr("Show the workflow %1") : qsTr("Show the run %1")).arg(card.approval.runName)
                onClicked: card.runRequested()

                contentItem: PlainText {
                    verticalAlignment: Text.AlignVCenter
                    elide: Text.ElideMiddle
                    text: qsTr("%1 asks").arg(card.approval.runName)
                    color: Theme.muted
                    font.pixelSize: Theme.body - 1
                }
            }
            Badge {
                objectName: "cardState"
                glyph: card.approval.glyph
                word: card.approval.word
                tone: card.approval.tone
            }
        }
        ListRow {
            objectName: "fold"
            width: parent.width
            horizontalPadding: 0
            cornerRadius: 4
            focusPolicy: Qt.NoFocus
            text: card.approval.folded ? qsTr("Unfold the card") : qsTr("Fold the card")
            onClicked: card.approval.folded = !card.approval.folded

            contentItem: Column {
                spacing: 3

                // The host is never cut short: its end says whose it is.
                PlainText {
                    objectName: "cardTarget"
                    width: column.width
                    rightPadding: 20
                    wrapMode: Text.Wrap
                    text: card.approval.title
                    font.pixelSize: card.approval.folded || text.length > 90 ? Theme.body : Theme.large
                    font.weight: Font.DemiBold
                }
                PlainText {
                    width: column.width
                    wrapMode: Text.WrapAnywhere
                    maximumLineCount: 2
                    elide: Text.ElideRight
                    text: card.approval.subject
                    color: Theme.accent
                    font.family: Theme.mono
                    font.pixelSize: Theme.small
                }
            }

            Icon {
                anchors.right: parent.right
                y: 1
                name: "chevron"
                rotation: card.approval.folded ? 0 : 90
                color: Theme.muted
            }
        }
        // These three show on a folded card too, since a batch can allow one.
        BoundedBox {
            objectName: "cardSignatures"
            width: parent.width
            most: 92
            visible: card.approval.signatures.length > 0

            RemarkList {
                width: parent.width
                remarks: card.approval.signatures
            }
        }
        BoundedBox {
            objectName: "findings"
            width: parent.width
            most: 92
            visible: card.approval.findings.length > 0

            RemarkList {
                width: parent.width
                remarks: card.approval.findings
            }
        }
        BoundedBox {
            objectName: "cardAlso"
            width: parent.width
            most: 86
            visible: card.approval.also !== ""

            Badge {
                filled: false
                glyph: "plus"
                word: qsTr("Allow also lets through")
                tone: Tone.Warn
            }
            PlainText {
                width: parent.width
                wrapMode: Text.Wrap
                text: card.approval.also
                font.pixelSize: Theme.small
            }
        }
        // Qt 6.4's Loader cannot make a bound component.
        Repeater {
            model: card.approval.folded ? 0 : 1
            onItemAdded: (index, item) => card.details = item as CardDetails
            onItemRemoved: card.details = null

            CardDetails {
                width: column.width
                approval: card.approval
                queue: card.queue
            }
        }
    }
}
