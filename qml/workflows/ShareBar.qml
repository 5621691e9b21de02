pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

// How much of a workflow is in each state. A text beside it says the same.
Rectangle {
    id: bar

    // Of {tone, share}.
    required property var shares

    implicitHeight: 4
    radius: 2
    color: Theme.line

    Row {
        Repeater {
            model: bar.shares.length

            Rectangle {
                required property int index

                width: bar.width * bar.shares[index].share
                height: bar.height
                radius: bar.radius
                color: Theme.colorOf(bar.shares[index].tone)
            }
        }
    }
}
