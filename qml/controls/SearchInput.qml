import QtQuick
import Nodgate

// Escape empties it. Its placeholder is its accessible name.
LineInput {
    id: search

    leftPadding: 30
    Accessible.name: placeholderText
    Accessible.searchEdit: true
    Keys.onEscapePressed: (event) => {
        event.accepted = text !== "";
        search.clear();
    }

    Icon {
        x: 10
        anchors.verticalCenter: parent.verticalCenter
        width: 14
        height: 14
        name: "search"
        color: Theme.muted
    }
}
