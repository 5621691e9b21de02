pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Layouts
import Nodgate

Item {
    id: page

    required property Workbench app
    readonly property Evidence evidence: app.evidence
    // In the order of Evidence.Tab.
    readonly property var tabs: [qsTr("Summary"), qsTr("Receipts"), qsTr("Changes"), qsTr("Transcript"), qsTr("Policy")]

    objectName: "evidencePage"

    ColumnLayout {
        anchors.fill: parent
        spacing: 0

        ColumnLayout {
            Layout.margins: 16
            Layout.topMargin: 12
            Layout.bottomMargin: 6
            spacing: 8

            RowLayout {
                spacing: 12

                PlainText {
                    text: qsTr("Evidence")
                    font.pixelSize: Theme.large + 1
                    font.weight: Font.DemiBold
                }
                PlainText {
                    Layout.fillWidth: true
                    elide: Text.ElideLeft
                    text: page.evidence.shownPath
                    color: Theme.muted
                    font.pixelSize: Theme.body - 1
                }
                ActionButton {
                    objectName: "openBundle"
                    text: qsTr("Open a bundle…")
                    glyph: "folder"
                    primary: page.evidence.path === ""
                    onClicked: dialog.openAt(page.evidence.path || "~/")
                }
            }
            RowLayout {
                LineInput {
                    objectName: "expectedKey"
                    Layout.fillWidth: true
                    placeholderText: qsTr("The signer you expect: a public key, or its file")
                    text: page.evidence.key
                    Accessible.name: qsTr("Expected signer")
                    onTextEdited: page.evidence.key = text
                    onAccepted: again.enabled && page.evidence.open(page.evidence.path)
                }
                ActionButton {
                    id: again

                    objectName: "verifyAgain"
                    enabled: page.evidence.path !== ""
                    text: qsTr("Verify")
                    glyph: "shield_check"
                    onClicked: page.evidence.open(page.evidence.path)
                }
            }
            Callout {
                objectName: "bundleVerdict"
                Layout.fillWidth: true
                text: page.evidence.busy ? qsTr("Verifying…") : page.evidence.verdict
                tone: page.evidence.tone

                ProgressLine {
                    anchors.verticalCenter: parent.verticalCenter
                    visible: page.evidence.busy
                    value: page.evidence.share
                }
                ActionButton {
                    objectName: "cancelVerify"
                    visible: page.evidence.busy
                    text: qsTr("Cancel")
                    onClicked: page.evidence.cancel()
                }
            }
        }
        Row {
            Layout.leftMargin: 6
            visible: page.evidence.hasContent
            Accessible.role: Accessible.PageTabList

            Repeater {
                model: page.tabs

                PageTab {
                    required property int index
                    required property string modelData

                    objectName: "bundleTab:" + modelData
                    visible: !page.evidence.ofWorkflow || index <= Evidence.ReceiptsTab
                    text: modelData
                    current: page.evidence.tab === index
                    onClicked: page.evidence.tab = index
                }
            }
        }
        Divider {
            Layout.fillWidth: true
            visible: page.evidence.hasContent
        }
        Callout {
            objectName: "tabWarning"
            Layout.fillWidth: true
            Layout.margins: 16
            Layout.topMargin: 8
            Layout.bottomMargin: 8
            text: page.evidence.tabWarning
            tone: Tone.Warn
        }
        StackLayout {
            currentIndex: page.evidence.tab

            BundleFacts {
                model: page.evidence.facts
            }
            ReceiptBrowser {
                receipts: page.evidence.receipts
            }
            DiffView {
                rows: page.evidence.patch
            }
            TextView {
                objectName: "bundleTranscript"
                model: page.evidence.transcript
                Accessible.name: qsTr("Transcript")
            }
            TextView {
                objectName: "bundlePolicy"
                model: page.evidence.policies
                Accessible.name: qsTr("Policy")
            }
        }
    }
    EmptyState {
        anchors.centerIn: parent
        visible: page.evidence.path === ""
        glyph: "shield_check"
        title: qsTr("Check anyone's evidence")
        detail: qsTr("Open a bundle, or drop one here. It is verified on this machine, with no network.")
    }
    DropArea {
        anchors.fill: parent
        onDropped: (drop) => drop.hasUrls && page.evidence.openUrl(drop.urls[0])
    }
    PathDialog {
        id: dialog

        title: qsTr("Open a bundle")
        mode: PathPicker.OpenFile
        onPicked: (path) => page.evidence.open(path)
    }
}
