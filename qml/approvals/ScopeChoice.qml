pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

// How long Allow lasts, and the rule that it would make.
Column {
    id: choice

    required property Approval approval

    spacing: 6
    enabled: approval.open

    RowLayout {
        width: parent.width
        spacing: 4

        Repeater {
            model: choice.approval.scopes

            Segment {
                required property var modelData

                objectName: `scope:${modelData.scope}`
                text: modelData.name
                enabled: modelData.offered
                current: choice.approval.scope === modelData.scope
                onClicked: choice.approval.scope = modelData.scope
            }
        }
    }
    RowLayout {
        width: parent.width
        visible: choice.approval.scope === "time"
        spacing: 4

        Repeater {
            model: [{name: qsTr("15 min"), minutes: 15}, {name: qsTr("1 hour"), minutes: 60},
                {name: qsTr("8 hours"), minutes: 480}, {name: qsTr("7 days"), minutes: 10080}]

            Segment {
                required property var modelData

                objectName: `minutes:${modelData.minutes}`
                text: modelData.name
                current: choice.approval.seconds === modelData.minutes * 60
                onClicked: choice.approval.seconds = modelData.minutes * 60
            }
        }
    }
    PlainText {
        objectName: "scopeLimit"
        width: parent.width
        visible: text !== ""
        wrapMode: Text.Wrap
        text: choice.approval.scopeLimit
        color: Theme.muted
        font.pixelSize: Theme.small
    }
    BoundedBox {
        objectName: "grantOffer"
        width: parent.width
        most: 130
        visible: choice.approval.grantWords !== ""
        Accessible.name: qsTr("What this would allow")

        PlainText {
            width: parent.width
            wrapMode: Text.Wrap
            text: choice.approval.grantWords
            font.pixelSize: Theme.small
        }
        RuleText {
            width: parent.width
            text: choice.approval.grantRule
        }
    }
}
