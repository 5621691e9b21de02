import QtQuick
import QtQuick.Layouts
import Nodgate

// Where a remote run goes, or which browser a browser run gets.
ColumnLayout {
    id: fields

    required property RunPlace place
    required property string runtime

    visible: runtime === "remote" || runtime === "browser"
    spacing: 6

    PlaceField {
        visible: fields.runtime === "remote"
        label: qsTr("Target")
        input.objectName: "targetInput"
        input.placeholderText: qsTr("ssh://HOST, k8s://CONTEXT/NAMESPACE, e2b:// or daytona://")
        input.text: fields.place.target
        input.onTextChanged: fields.place.target = input.text
    }
    NameChips {
        objectName: "recentTargets"
        visible: fields.runtime === "remote" && all.length > 0
        single: true
        label: qsTr("Recent")
        names: fields.place.recentTargets
        chosen: names.includes(fields.place.target) ? [fields.place.target] : []
        onPicked: (choice) => fields.place.target = choice[0] ?? ""
    }
    PlaceField {
        visible: fields.runtime === "browser"
        label: qsTr("Profile")
        input.objectName: "profileInput"
        input.placeholderText: qsTr("A name, to keep its logins for later runs")
        input.text: fields.place.profile
        input.onTextChanged: fields.place.profile = input.text
    }
    PlaceField {
        visible: fields.runtime === "browser"
        label: qsTr("Address")
        input.objectName: "addressInput"
        input.placeholderText: qsTr("Only for a browser elsewhere: wss://… or $VARIABLE")
        input.echoMode: fields.place.addressMasked ? TextInput.Password : TextInput.Normal
        input.text: fields.place.address
        input.onTextChanged: fields.place.address = input.text
    }
    PlainText {
        objectName: "addressNote"
        Layout.fillWidth: true
        Layout.preferredWidth: 1
        Layout.leftMargin: 100
        visible: fields.runtime === "browser" && text !== ""
        wrapMode: Text.Wrap
        text: fields.place.addressNote
        color: Theme.warn
        font.pixelSize: Theme.small
    }
}
