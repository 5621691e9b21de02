import QtQuick
import QtQuick.Controls.Basic
import QtQuick.Layouts
import Nodgate

// It opens below the diff, so the files can still be read and chosen.
Rectangle {
    id: sheet

    required property Landing landing
    required property ChangedFiles files
    // It has the keyboard once the sheet closes.
    required property Item heir

    signal filesWanted

    objectName: "landSheet"
    visible: landing.open
    // An item that is only hidden would keep the keyboard.
    enabled: visible
    implicitHeight: column.implicitHeight + 24
    color: Theme.panel
    Accessible.role: Accessible.Grouping
    Accessible.name: qsTr("Land")
    Keys.onEscapePressed: {
        if (!landing.busy)
            landing.close();
    }
    // The message's field keeps a bare Enter for itself.
    Keys.onPressed: (event) => {
        event.accepted = event.key === Qt.Key_Return || event.key === Qt.Key_Enter;
        if (event.accepted && !event.isAutoRepeat)
            cancel.activeFocus ? landing.close() : landing.land();
    }

    FocusLoan {
        open: sheet.landing.open
        heir: sheet.heir
        onOpened: {
            branch.forceActiveFocus();
            branch.selectAll();
        }
    }
    Divider {
        width: parent.width
    }
    ColumnLayout {
        id: column

        x: 16
        y: 12
        width: parent.width - 32
        spacing: 8

        RowLayout {
            spacing: 10

            PlainText {
                text: qsTr("Land as the branch")
                font.weight: Font.DemiBold
            }
            LineInput {
                id: branch

                objectName: "branchInput"
                Layout.fillWidth: true
                font.family: Theme.mono
                text: sheet.landing.branch
                Accessible.name: qsTr("Branch")
                onTextEdited: sheet.landing.branch = text
            }
        }
        Grid {
            id: choices

            readonly property int cell: Math.min(column.width / 2, 260)

            columns: 2
            flow: Grid.TopToBottom

            RadioOption {
                objectName: "landAll"
                width: choices.cell
                text: qsTr("All files (%1)").arg(sheet.files.count)
                current: !sheet.landing.onlyChosen
                onClicked: sheet.landing.onlyChosen = false
            }
            RadioOption {
                objectName: "landChosen"
                width: choices.cell
                text: qsTr("The chosen files (%1)").arg(sheet.files.chosenCount)
                current: sheet.landing.onlyChosen
                onClicked: {
                    sheet.landing.onlyChosen = true;
                    sheet.filesWanted();
                }
            }
            RadioOption {
                objectName: "keepCommits"
                width: choices.cell
                text: qsTr("The agent's commits")
                current: !sheet.landing.squash
                onClicked: sheet.landing.squash = false
            }
            RadioOption {
                objectName: "squash"
                width: choices.cell
                text: qsTr("Squashed into one")
                current: sheet.landing.squash
                onClicked: sheet.landing.squash = true
            }
        }
        Scroller {
            Layout.fillWidth: true
            Layout.preferredHeight: Math.min(contentHeight, 84)
            visible: sheet.landing.squash

            TextArea.flickable: TextBox {
                objectName: "messageInput"
                placeholderText: qsTr("The commit's message; by default, the run's name")
                text: sheet.landing.message
                Accessible.name: qsTr("Commit message")
                onTextChanged: sheet.landing.message = text
            }
        }
        Callout {
            objectName: "landError"
            Layout.fillWidth: true
            text: sheet.landing.error
        }
        RowLayout {
            spacing: 8

            CheckMark {
                objectName: "ontoHead"
                Layout.fillWidth: true
                text: qsTr("Onto my current HEAD")
                ticked: sheet.landing.ontoHead
                onClicked: sheet.landing.ontoHead = !sheet.landing.ontoHead
            }
            ProgressLine {
                visible: sheet.landing.busy
            }
            ActionButton {
                id: cancel

                objectName: "cancelLand"
                enabled: !sheet.landing.busy
                text: qsTr("Cancel")
                flat: true
                onClicked: sheet.landing.close()
            }
            ActionButton {
                objectName: "confirmLand"
                enabled: !sheet.landing.busy
                text: qsTr("Make the branch")
                glyph: "branch"
                primary: true
                onClicked: sheet.landing.land()
            }
        }
    }
}
