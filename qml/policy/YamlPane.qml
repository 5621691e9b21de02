pragma ComponentBehavior: Bound
import QtQuick
import QtQuick.Controls.Basic
import Nodgate

// A policy's text with line numbers. A fault is written out under its line.
Rectangle {
    id: pane

    required property string source
    required property string title
    property bool readOnly: false
    property int markedLine: 0
    property int faultLine: 0
    property string fault
    readonly property real lineHeight: area.contentHeight / Math.max(1, area.lineCount)

    signal edited(text: string)

    function reveal(line: int): void {
        const top = lineHeight * line - scroller.height / 2;
        scroller.contentY = Math.max(0, Math.min(top, scroller.contentHeight - scroller.height));
    }

    function follow(): void {
        if (area.text !== source) {
            const [top, cursor] = [scroller.contentY, area.cursorPosition];
            area.following = true;
            area.text = source;
            area.cursorPosition = Math.min(cursor, area.length);
            area.following = false;
            scroller.contentY = Math.max(0, Math.min(top, scroller.contentHeight - scroller.height));
        }
    }

    color: Theme.panel
    clip: true
    onSourceChanged: follow()
    Component.onCompleted: follow()

    Rectangle {
        id: band

        readonly property int line: pane.faultLine || pane.markedLine

        objectName: pane.faultLine > 0 ? "faultLine" : "markedLine"
        visible: line > 0
        y: area.topPadding + (line - 1) * pane.lineHeight - scroller.contentY
        width: parent.width
        height: pane.lineHeight
        color: pane.faultLine > 0 ? Theme.tint(Theme.bad, 0.16) : Theme.selection
    }
    Repeater {
        model: Math.ceil(pane.height / Math.max(8, pane.lineHeight)) + 1

        PlainText {
            required property int index
            readonly property int line: index + Math.max(1, Math.floor(scroller.contentY / pane.lineHeight))

            visible: line <= area.lineCount
            y: area.topPadding + (line - 1) * pane.lineHeight - scroller.contentY
            width: 34
            horizontalAlignment: Text.AlignRight
            text: line
            color: line === pane.faultLine ? Theme.bad : Theme.muted
            font: area.font
            Accessible.ignored: true
        }
    }
    Flickable {
        id: scroller

        anchors.fill: parent
        anchors.leftMargin: 40
        clip: true
        boundsBehavior: Flickable.StopAtBounds
        ScrollBar.vertical: SlimScrollBar {}
        ScrollBar.horizontal: SlimScrollBar {}

        TextArea.flickable: TextArea {
            id: area

            property bool following: false

            objectName: "yamlText"
            padding: 10
            leftPadding: 6
            bottomPadding: 70
            readOnly: pane.readOnly
            textFormat: TextEdit.PlainText
            selectByMouse: true
            color: Theme.text
            font.family: Theme.mono
            font.pixelSize: Theme.body - 1
            background: null
            Accessible.name: pane.title
            Keys.onTabPressed: area.nextItemInFocusChain(true).forceActiveFocus(Qt.TabFocusReason)
            // Colouring counts as a change too, so only typing may reach the model.
            onTextChanged: {
                if (!following && activeFocus)
                    pane.edited(text);
            }
        }
    }
    Rectangle {
        readonly property real cursor: area.cursorRectangle.y - scroller.contentY

        objectName: "faultNote"
        // It gives way where the user types beneath it.
        visible: pane.faultLine > 0 && !(area.activeFocus && cursor > y - pane.lineHeight / 2 && cursor < y + height)
        x: 46
        y: band.y + band.height + 2
        width: parent.width - 62
        height: note.height + 10
        radius: 4
        color: Theme.raised
        border.color: Theme.bad

        PlainText {
            id: note

            x: 8
            y: 5
            width: parent.width - 16
            wrapMode: Text.Wrap
            text: pane.fault
            color: Theme.bad
            font.pixelSize: Theme.small
        }
    }
    YamlColours {
        document: area.textDocument
        colours: [Theme.accent, Theme.muted, Theme.good, Theme.warn, Theme.bad]
    }
}
