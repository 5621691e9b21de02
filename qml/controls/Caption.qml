import QtQuick
import Nodgate

PlainText {
    color: Theme.muted
    font.pixelSize: Theme.small
    font.weight: Font.DemiBold
    font.capitalization: Font.AllUppercase
    font.letterSpacing: 0.6
}
