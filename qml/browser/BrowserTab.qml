import QtQuick
import Nodgate

Item {
    id: tab

    required property Workbench app
    readonly property RunBrowser browser: app.run.browser

    BrowserHolder {
        id: holder

        width: parent.width
        visible: tab.browser.open
        browser: tab.browser
        hint: view.activeFocus ? qsTr("The agent waits. Keys go to the page; F6 leaves it.")
                               : qsTr("The agent waits. Click the page to type there.")
    }
    AddressBar {
        id: bar

        x: 8
        y: holder.height + 8
        width: parent.width - 16
        visible: tab.browser.open
        browser: tab.browser
        onUsed: view.forceActiveFocus()
    }
    PlainText {
        id: title

        objectName: "pageTitle"
        x: 12
        y: bar.y + bar.height + 6
        width: parent.width - 24
        height: 18
        visible: tab.browser.open
        text: tab.browser.title === "" ? "" : qsTr("The page's title: %1").arg(tab.browser.title)
        color: Theme.muted
        font.pixelSize: Theme.body - 1
        clip: true
    }
    BrowserView {
        id: view

        objectName: "browserView"
        anchors.fill: parent
        anchors.margins: 12
        anchors.topMargin: title.y + title.height + 8
        app: tab.app
        activeFocusOnTab: tab.browser.takenOver || activeFocus
        Accessible.role: Accessible.Graphic
        Accessible.name: qsTr("The page in the browser of %1").arg(tab.app.run.name)

        // Outside the page, which can draw whatever it likes.
        Rectangle {
            x: view.pageRect.x - border.width
            y: view.pageRect.y - border.width
            width: view.pageRect.width + 2 * border.width
            height: view.pageRect.height + 2 * border.width
            visible: view.pageRect.width > 0
            color: Theme.clear
            border.width: tab.browser.takenOver ? 3 : 1
            border.color: tab.browser.takenOver ? Theme.warn : Theme.strongLine
        }
        Rectangle {
            x: view.pageRect.x + 8
            y: view.pageRect.height - height - 8
            width: composing.width + 16
            height: composing.height + 10
            visible: view.preedit !== ""
            radius: Theme.radius
            color: Theme.raised
            border.color: Theme.accent

            PlainText {
                id: composing

                objectName: "preedit"
                anchors.centerIn: parent
                width: Math.min(Math.ceil(implicitWidth), view.pageRect.width - 32)
                elide: Text.ElideLeft
                text: view.preedit
                font.underline: true
            }
        }
    }
    EmptyState {
        objectName: "noPage"
        anchors.centerIn: view
        visible: view.pageRect.width === 0
        glyph: view.problem === "" ? "globe" : "warning"
        title: !tab.app.run.live ? qsTr("The browser has closed")
             : view.problem !== "" || !tab.app.connection.online ? qsTr("There is no picture")
             : tab.browser.paused ? qsTr("The page shows once the run is resumed") : qsTr("Waiting for the page")
        detail: tab.app.run.live ? view.problem : qsTr("Its requests and screenshots are under Activity.")
    }
}
