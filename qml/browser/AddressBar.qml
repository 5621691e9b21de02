import QtQuick
import Nodgate

Row {
    id: bar

    required property RunBrowser browser

    // The keyboard is to go back to the page.
    signal used

    // A page that moves on does not take away what the user is typing.
    function showAddress(): void {
        if (!address.activeFocus || address.readOnly) {
            address.text = browser.url;
            address.cursorPosition = 0;
        }
    }

    spacing: 4
    Component.onCompleted: showAddress()

    Connections {
        function onPageChanged(): void {
            bar.showAddress();
        }

        target: bar.browser
    }
    GlyphButton {
        objectName: "pageBack"
        enabled: bar.browser.takesInput
        text: qsTr("Back")
        glyph: "back"
        onClicked: bar.browser.go("back")
    }
    GlyphButton {
        objectName: "pageForward"
        enabled: bar.browser.takesInput
        text: qsTr("Forward")
        glyph: "arrow"
        onClicked: bar.browser.go("forward")
    }
    GlyphButton {
        objectName: "pageReload"
        enabled: bar.browser.takesInput
        text: qsTr("Reload")
        glyph: "refresh"
        onClicked: bar.browser.go("reload")
    }
    LineInput {
        id: address

        objectName: "pageAddress"
        width: bar.width - 4 * (camera.width + bar.spacing)
        readOnly: !bar.browser.takesInput
        font.family: Theme.mono
        font.pixelSize: Theme.body - 1
        inputMethodHints: Qt.ImhUrlCharactersOnly
        Accessible.name: qsTr("The page's address")
        Keys.onEscapePressed: bar.used()
        onReadOnlyChanged: bar.showAddress()
        onActiveFocusChanged: bar.showAddress()
        onAccepted: {
            bar.browser.navigate(text);
            bar.used();
        }
    }
    GlyphButton {
        id: camera

        objectName: "pageScreenshot"
        text: qsTr("Keep a screenshot as evidence")
        glyph: "camera"
        onClicked: bar.browser.screenshot()
    }
}
