import QtQuick
import Nodgate

// Who has the browser. Its height never changes, so neither its button nor the page moves under the pointer.
Rectangle {
    id: holder

    required property RunBrowser browser
    // What to say while the user has the browser.
    required property string hint
    readonly property color ink: browser.takenOver ? Theme.warn : Theme.accent

    objectName: "browserHolder"
    height: 52
    color: Theme.tint(ink, browser.takenOver ? 0.16 : 0.07)
    Accessible.role: Accessible.AlertMessage
    Accessible.name: who.text

    Icon {
        x: 16
        anchors.verticalCenter: parent.verticalCenter
        name: holder.browser.takenOver ? "pointer" : "eye"
        color: holder.ink
    }
    PlainText {
        id: who

        x: 42
        y: 9
        width: button.x - x - 8
        text: holder.browser.takenOver ? qsTr("You have the browser") : qsTr("The agent has the browser")
        font.weight: Font.DemiBold
    }
    PlainText {
        x: who.x
        y: 28
        width: who.width
        text: holder.browser.paused ? qsTr("The run is paused, and its browser with it.")
            : holder.browser.takenOver ? holder.hint : qsTr("Your clicks and keys do not reach the page.")
        font.pixelSize: Theme.small
    }
    ActionButton {
        id: button

        objectName: holder.browser.takenOver ? "handBack" : "takeOver"
        x: parent.width - width - 12
        anchors.verticalCenter: parent.verticalCenter
        text: holder.browser.takenOver ? qsTr("Hand back") : qsTr("Take over")
        primary: holder.browser.takenOver
        onClicked: holder.browser.takeOver(!holder.browser.takenOver)
    }
}
