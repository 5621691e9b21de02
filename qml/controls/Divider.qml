import QtQuick
import Nodgate

Rectangle {
    implicitWidth: 1
    implicitHeight: 1
    color: Theme.line
}
