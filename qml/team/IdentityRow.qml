import QtQuick
import QtQuick.Layouts
import Nodgate

DeskRow {
    id: row

    required property IdentityDesk identities
    readonly property string ceiling: identities.ceilingOf(key)
    property bool unfolded: false

    more: [
        Field {
            id: reason

            Layout.topMargin: 4
            visible: revoke.asking
            label: qsTr("Reason")
            hint: qsTr("Its runs stop, and those of its delegates")
        },
        SelectableText {
            objectName: "ceilingText"
            Layout.fillWidth: true
            Layout.topMargin: 4
            visible: row.unfolded
            text: row.unfolded ? row.ceiling : ""
            font.family: Theme.mono
            font.pixelSize: Theme.small
        }
    ]

    ActionButton {
        objectName: "verify"
        visible: row.available && row.tone === Tone.Neutral && !revoke.asking
        text: qsTr("Verify")
        Accessible.name: qsTr("Vouch for %1").arg(row.title)
        onClicked: row.identities.verify(row.key)
    }
    GlyphButton {
        objectName: "showCeiling"
        visible: row.ceiling !== ""
        current: row.unfolded
        text: qsTr("Show or hide the ceiling of %1").arg(row.title)
        glyph: "sliders"
        onClicked: row.unfolded = !row.unfolded
    }
    DoomButton {
        id: revoke

        visible: row.available
        subject: row.key
        text: qsTr("Revoke %1").arg(row.title)
        verb: qsTr("Revoke for good")
        glyph: "ban"
        onConfirmed: row.identities.revoke(row.key, reason.text)
    }
}
