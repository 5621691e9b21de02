import QtQuick
import Nodgate

Callout {
    id: question

    required property Removal removal

    objectName: "removal"
    text: removal.question
    tone: removal.refused ? Tone.Bad : Tone.Warn

    ActionButton {
        objectName: "keepRun"
        enabled: !question.removal.busy
        text: qsTr("Keep")
        onClicked: question.removal.cancel()
    }
    ActionButton {
        objectName: "confirmRemove"
        visible: !question.removal.refused
        enabled: !question.removal.busy
        text: qsTr("Remove")
        ink: Theme.bad
        onClicked: question.removal.confirm()
    }
    // A double click at Remove must not give up work before the refusal has been seen.
    ActionButton {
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
