import QtQuick
import QtQuick.Templates as T
import Nodgate

// The area over which a popup opens. The popup is read and made when first opened, and gets `app`.
Item {
    id: area

    required property Workbench app
    property T.Popup popup: null

    function open(file: string): void {
        if (!popup)
            popup = Qt.createComponent(`qrc:/qml/Nodgate/${file}`).createObject(area, {app: area.app}) as T.Popup;
        popup.open();
    }
}
