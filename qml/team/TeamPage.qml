pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

// What teams of agents have on this machine: identities, skills, and ways for other programs to join in.
Item {
    id: page

    required property Workbench app
    readonly property list<Desk> desks: [app.identities, app.skills, app.integrations]
    readonly property int columnWidth: Math.min(width - 48, 680)
    readonly property int columnX: Math.round((width - columnWidth) / 2)

    objectName: "teamPage"
    onVisibleChanged: {
        for (let at = 0; at < desks.length; ++at)
            desks[at].dismiss();
    }

    // Deliveries go on in the daemon, which sends no event for them.
    Timer {
        interval: 2000
        repeat: true
        running: page.visible && page.app.teamTab === Workbench.IntegrationsTab
        onTriggered: page.app.integrations.refresh()
    }
    PlainText {
        id: heading

        x: page.columnX
        y: 18
        text: qsTr("Teams and integrations")
        font.pixelSize: Theme.title
        font.weight: Font.DemiBold
    }
    Row {
        id: tabs

        x: page.columnX - 10
        anchors.top: heading.bottom
        anchors.topMargin: 6
        spacing: 2
        Accessible.role: Accessible.PageTabList

        Repeater {
            model: [{id: "identities", text: qsTr("Identities"), glyph: "person"},
                {id: "skills", text: qsTr("Skills"), glyph: "book"},
                {id: "integrations", text: qsTr("Integrations"), glyph: "plug"}]

            PageTab {
                required property int index
                required property var modelData

                objectName: `tab:${modelData.id}`
                text: modelData.text
                glyph: modelData.glyph
                current: page.app.teamTab === index
                onClicked: page.app.commands.run(modelData.id)
            }
        }
    }
    Divider {
        id: rule

        anchors.top: tabs.bottom
        width: parent.width
    }
    Item {
        anchors.top: rule.bottom
        anchors.bottom: parent.bottom
        width: parent.width

        LazyPage {
            visible: page.app.teamTab === Workbench.IdentitiesTab
            app: page.app
            file: "team/IdentitiesView.qml"
        }
        LazyPage {
            visible: page.app.teamTab === Workbench.SkillsTab
            app: page.app
            file: "team/SkillsView.qml"
        }
        LazyPage {
            visible: page.app.teamTab === Workbench.IntegrationsTab
            app: page.app
            file: "team/IntegrationsView.qml"
        }
    }
}
