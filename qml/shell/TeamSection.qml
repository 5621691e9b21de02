pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

Section {
    id: section

    required property Workbench app

    title: qsTr("Teams and integrations")

    Flow {
        Layout.fillWidth: true
        spacing: 8

        Repeater {
            model: [{id: "identities", text: qsTr("Identities"), glyph: "person"},
                {id: "skills", text: qsTr("Skills"), glyph: "book"},
                {id: "integrations", text: qsTr("API, webhooks and telemetry"), glyph: "plug"}]

            ActionButton {
                required property var modelData

                objectName: "open:" + modelData.id
                text: modelData.text
                glyph: modelData.glyph
                onClicked: section.app.commands.run(modelData.id)
            }
        }
    }
}
