import QtQuick
import QtQuick.Layouts
import Nodgate

// Nothing that the daemon sends later changes a card's height, so the cards below stay put.
Rectangle {
    id: card

    required property Approval approval
    property bool forRun: false

    signal runRequested

    objectName: "card"
    height: Math.ceil(column.implicitHeight) + 22
    radius: Theme.radius + 3
    color: Theme.raised
    border.color: approval.open ? Theme.tint(Theme.warn, 0.6) : Theme.line
    Accessible.role: Accessible.Grouping
    Accessible.name: qsTr("%1 asks: %2").arg(approval.runName).arg(approval.title)

    Column {
        id: column

        x: 12
        y: 10
        width: parent.width - 24
        spacing: 8

        RowLayout {
            width: parent.width

            ListRow {
                objectName: "asker"
                Layout.fillWidth: true
                horizontalPadding: 0
                implicitHeight: 22
                cornerRadius: 4
                text: qsTr("Show the run %1").arg(card.approval.runName)
                onClicked: card.runRequested()

                contentItem: PlainText {
                    verticalAlignment: Text.AlignVCenter
                    elide: Text.ElideMiddle
                    text: qsTr("%1 asks").arg(card.approval.runName)
                    color: Theme.muted
                    font.pixelSize: Theme.body - 1
                }
            }
            Badge {
                objectName: "cardState"
                glyph: card.approval.glyph
                word: card.approval.word
                tone: card.approval.tone
            }
        }
        // The host is never cut short: its end says whose it is.
        PlainText {
            objectName: "cardTarget"
            width: parent.width
            wrapMode: Text.Wrap
            text: card.approval.title
            font.pixelSize: Theme.large
            font.weight: Font.DemiBold
        }
        PlainText {
            width: parent.width
            wrapMode: Text.WrapAnywhere
            maximumLineCount: 2
            elide: Text.ElideRight
            text: card.approval.subject
            color: Theme.accent
            font.family: Theme.mono
            font.pixelSize: Theme.small
        }
        Scroller {
            objectName: "findings"
            width: parent.width
            height: Math.min(contentHeight, 120)
            visible: card.approval.findings.length > 0
            contentHeight: findings.height
            interactive: contentHeight > height

            RemarkList {
                id: findings

                width: parent.width - 12
                remarks: card.approval.findings
            }
        }
        PayloadBox {
            width: parent.width
            approval: card.approval
        }
        PlainText {
            width: parent.width
            wrapMode: Text.Wrap
            visible: text !== ""
            text: card.approval.reason
            font.pixelSize: Theme.body - 1
        }
        RowLayout {
            width: parent.width

            PlainText {
                Layout.fillWidth: true
                text: qsTr("Rule: %1").arg(card.approval.rule)
                color: Theme.muted
                font.pixelSize: Theme.small
            }
            PlainText {
                objectName: "cardCount"
                text: card.approval.waiting
                color: Theme.muted
                font.pixelSize: Theme.small
            }
        }
        Divider {
            width: parent.width
        }
        Column {
            width: parent.width
            enabled: card.approval.open

            RadioOption {
                objectName: "scopeOnce"
                width: parent.width
                text: qsTr("This request only")
                current: !card.forRun
                onClicked: card.forRun = false
            }
            RadioOption {
                objectName: "scopeRun"
                visible: card.approval.grant !== ""
                width: parent.width
                text: qsTr("For this run")
                detail: card.approval.grant
                current: card.forRun
                onClicked: card.forRun = true
            }
        }
        AnswerBar {
            width: parent.width
            approval: card.approval
            forRun: card.forRun
        }
    }
}
