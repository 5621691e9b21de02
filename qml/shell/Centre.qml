import QtQuick
import Nodgate

// One page at a time. None is modal, so a card can always be answered.
FocusScope {
    id: centre

    required property Workbench app

    Connections {
        function onPageEntered(): void {
            centre.forceActiveFocus();
        }

        target: centre.app
    }
    Callout {
        id: banner

        objectName: "connectionBanner"
        x: 16
        y: 12
        width: parent.width - 32
        text: centre.app.connection.problem

        ActionButton {
            objectName: "startDaemon"
            text: qsTr("Start the daemon")
            onClicked: centre.app.connection.open()
        }
    }
    Item {
        anchors.fill: parent
        anchors.topMargin: banner.visible ? banner.y + banner.height : 0

        LazyPage {
            visible: centre.app.page === Workbench.HomePage
            app: centre.app
            file: "shell/HomePage.qml"
        }
        LazyPage {
            visible: centre.app.page === Workbench.FormPage
            app: centre.app
            file: "runs/NewRunSheet.qml"
        }
        RunPage {
            anchors.fill: parent
            visible: centre.app.page === Workbench.RunPage
            app: centre.app
        }
        LazyPage {
            visible: centre.app.page === Workbench.GridPage
            app: centre.app
            file: "terminal/GridPage.qml"
        }
        LazyPage {
            visible: centre.app.page === Workbench.PolicyPage
            app: centre.app
            file: "policy/PolicyPage.qml"
        }
        LazyPage {
            visible: centre.app.page === Workbench.EvidencePage
            app: centre.app
            file: "evidence/EvidencePage.qml"
        }
        LazyPage {
            visible: centre.app.page === Workbench.WorkflowsPage
            app: centre.app
            file: "workflows/WorkflowsPage.qml"
        }
        LazyPage {
            visible: centre.app.page === Workbench.TeamPage
            app: centre.app
            file: "team/TeamPage.qml"
        }
    }
    ExportProgress {
        anchors.horizontalCenter: parent.horizontalCenter
        anchors.bottom: parent.bottom
        anchors.bottomMargin: 16
        width: Math.min(parent.width - 48, 620)
        exporting: centre.app.evidence.exporting
    }
    StartProgress {
        anchors.horizontalCenter: parent.horizontalCenter
        anchors.bottom: parent.bottom
        anchors.bottomMargin: 12
        width: Math.min(parent.width - 48, 620)
        visible: starter.busy && centre.app.page !== Workbench.FormPage
        starter: centre.app.starter
    }
    Callout {
        objectName: "notice"
        anchors.horizontalCenter: parent.horizontalCenter
        anchors.bottom: parent.bottom
        anchors.bottomMargin: 72
        width: Math.min(parent.width - 48, 620)
        text: centre.app.notice.text
        tone: centre.app.notice.tone

        ActionButton {
            objectName: "noticeAction"
            visible: text !== ""
            text: centre.app.notice.action
            onClicked: centre.app.notice.act()
        }
        ActionButton {
            objectName: "dismissNotice"
            text: qsTr("Dismiss")
            glyph: "cross"
            compact: true
            flat: true
            onClicked: centre.app.notice.dismiss()
        }
    }
}
