import QtQuick
import Nodgate

// Reads and makes a view when it is first shown, and then keeps it. The view gets `app`.
Loader {
    id: page

    required property Workbench app
    // Below qml/, such as "shell/HomePage.qml".
    required property string file

    function wake(): void {
        if (visible && status === Loader.Null)
            setSource(`qrc:/qml/Nodgate/${file}`, {app: page.app});
    }

    anchors.fill: parent
    focus: visible
    onVisibleChanged: wake()
    Component.onCompleted: wake()
}
