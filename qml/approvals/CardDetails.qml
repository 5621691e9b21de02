pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

// What an unfolded card adds: where the action comes from, its payload, the rule and the answers.
Column {
    id: details

    required property Approval approval
    required property ApprovalQueue queue
    readonly property alias answers: answers

    spacing: 8

    BoundedBox {
        objectName: "cardFacts"
        width: parent.width
        most: 66
        visible: details.approval.facts.length > 0

        Repeater {
            model: details.approval.facts

            Row {
                id: fact

                required property var modelData

                PlainText {
                    width: 56
                    text: fact.modelData.name
                    color: Theme.muted
                    font.pixelSize: Theme.small
                }
                PlainText {
                    width: details.width - 66
                    wrapMode: Text.WrapAnywhere
                    text: fact.modelData.text
                    font.family: Theme.mono
                    font.pixelSize: Theme.small
                }
            }
        }
    }
    PayloadBox {
        width: parent.width
        approval: details.approval
    }
    PlainText {
        width: parent.width
        wrapMode: Text.Wrap
        maximumLineCount: 3
        elide: Text.ElideRight
        visible: text !== "" && details.approval.signatures.length === 0
        text: details.approval.reason
        font.pixelSize: Theme.body - 1
    }
    RowLayout {
        width: parent.width
        visible: !details.approval.single

        PlainText {
            Layout.fillWidth: true
            text: qsTr("Rule: %1").arg(details.approval.rule)
            color: Theme.muted
            font.pixelSize: Theme.small
        }
        PlainText {
            objectName: "cardCount"
            text: details.approval.waiting
            color: Theme.muted
            font.pixelSize: Theme.small
        }
    }
    ScopeChoice {
        width: parent.width
        visible: !details.approval.single
        approval: details.approval
    }
    AnswerBar {
        id: answers

        width: parent.width
        approval: details.approval
        queue: details.queue
    }
}
