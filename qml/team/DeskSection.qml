import QtQuick
import Nodgate

Section {
    width: parent.width
}
