import QtQuick
import Nodgate

Callout {
    id: question

    required property Removal removal

    function takeKeyboard(): void {
        if (visible && !removal.busy)
            (removal.refused ? keep : confirm).forceActiveFocus(Qt.TabFocusReason);
    }

    objectName: "removal"
    // An item that is only hidden would keep the keyboard.
    enabled: visible
    text: removal.question
    tone: removal.refused ? Tone.Bad : Tone.Warn
    Keys.onEscapePressed: removal.cancel()
    Keys.onPressed: (event) => {
        const chosen = [keep, confirm, force].find((button) => button.activeFocus);
        if (chosen && (event.key === Qt.Key_Return || event.key === Qt.Key_Enter) && !event.isAutoRepeat) {
            event.accepted = true;
            chosen.clicked();
        }
    }

    FocusLoan {
        open: question.removal.question !== ""

        Later {
            id: asked

            onTriggered: question.takeKeyboard()
        }
        Connections {
            function onChanged(): void {
                asked.restart();
            }

            target: question.removal
        }
    }
    ActionButton {
        id: keep

        objectName: "keepRun"
        enabled: !question.removal.busy
        text: qsTr("Keep")
        onClicked: question.removal.cancel()
    }
    ActionButton {
        id: confirm

        objectName: "confirmRemove"
        visible: !question.removal.refused
        enabled: !question.removal.busy
        text: qsTr("Remove")
        ink: Theme.bad
        onClicked: question.removal.confirm()
    }
    // A double click at Remove must not give up work before the refusal has been seen.
    ActionButton {
        id: force

        objectName: "forceRemove"
        visible: question.removal.refused
        enabled: arming.armed
        text: qsTr("Remove anyway")
        ink: Theme.bad
        onClicked: question.removal.confirm()

        Arming {
            id: arming
        }
    }
}
