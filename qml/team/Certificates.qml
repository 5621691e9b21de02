import QtQuick
import Nodgate

Column {
    id: forms

    required property Workbench app
    readonly property IdentityDesk desk: app.identities

    width: parent.width
    spacing: 22

    DeskSection {
        objectName: "acceptCertificate"
        title: qsTr("Accept a certificate")
        detail: qsTr("An identity is certified once someone whose key you trust has signed for it.")

        Field {
            id: name

            objectName: "name"
            label: qsTr("Identity")
            hint: qsTr("Its name")
        }
        Field {
            id: certificate

            objectName: "certificate"
            label: qsTr("Certificate")
            hint: qsTr("Its text, or its file")
        }
        Field {
            id: certifier

            objectName: "certifier"
            label: qsTr("Certifier")
            hint: qsTr("A public key, or its file")
            onAccepted: accept.enabled && accept.clicked()

            ActionButton {
                id: accept

                objectName: "accept"
                enabled: name.filled && certificate.filled && certifier.filled && !forms.desk.busy
                text: qsTr("Accept")
                onClicked: forms.desk.accept(name.text, certificate.text, certifier.text)
            }
        }
        DeskReply {
            app: forms.app
            desk: forms.desk
            places: ["accept"]
        }
    }
    DeskSection {
        objectName: "issueCertificate"
        title: qsTr("Certify someone else's identity")

        Field {
            id: key

            objectName: "key"
            label: qsTr("Its key")
            hint: qsTr("A public key, or its file")
        }
        Field {
            id: days

            label: qsTr("Days valid")
            text: "90"
            onAccepted: certify.enabled && certify.clicked()

            ActionButton {
                id: certify

                objectName: "certify"
                enabled: key.filled && !forms.desk.busy
                text: qsTr("Sign with my key")
                onClicked: forms.desk.certify(key.text, days.text)
            }
        }
        DeskReply {
            app: forms.app
            desk: forms.desk
            places: ["certify"]
        }
    }
}
