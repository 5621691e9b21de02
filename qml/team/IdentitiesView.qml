pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

DeskView {
    id: view

    readonly property IdentityDesk identities: app.identities

    desk: identities

    Connections {
        function onSucceeded(place: string): void {
            if (place === "create")
                name.text = ceiling.text = delegator.text = "";
        }

        target: view.identities
    }
    DeskSection {
        objectName: "identities"
        detail: qsTr("Each agent acts under a key that stays outside its runtime. A policy or a workflow can require a tier, and a score, which comes from its receipts.")

        DeskReply {
            app: view.app
            desk: view.desk
            places: ["list"]
        }
        Hint {
            visible: view.identities.list.count === 0
            text: qsTr("None yet. An agent gets one with its first run.")
        }
        Repeater {
            model: view.identities.list

            IdentityRow {
                identities: view.identities
            }
        }
    }
    DeskSection {
        objectName: "newIdentity"
        title: qsTr("New identity")
        detail: qsTr("A ceiling is a policy that none of its runs can exceed. A delegate is also bound by the ceilings of its parent.")

        Field {
            id: name

            objectName: "name"
            label: qsTr("Name")
            hint: qsTr("Such as reviewer")
            onAccepted: create.enabled && create.clicked()
        }
        Field {
            id: ceiling

            objectName: "ceiling"
            label: qsTr("Ceiling")
            hint: qsTr("Optional: a preset or a policy file")
            onAccepted: create.enabled && create.clicked()
        }
        Field {
            id: delegator

            objectName: "parent"
            label: qsTr("Delegate of")
            hint: qsTr("Optional: another identity")
            onAccepted: create.enabled && create.clicked()

            ActionButton {
                id: create

                objectName: "create"
                enabled: name.filled && !view.desk.busy
                text: qsTr("Create")
                onClicked: view.identities.create(name.text, ceiling.text, delegator.text)
            }
        }
        DeskReply {
            app: view.app
            desk: view.desk
            places: ["create"]
        }
    }
    Certificates {
        app: view.app
    }
}
