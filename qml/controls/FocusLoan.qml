import QtQuick
import Nodgate

// For a part of a page that takes the keyboard while it is `open`, and is disabled when it is not.
// Afterwards the keyboard goes back, unless the user has moved it meanwhile.
Item {
    id: loan

    required property bool open
    // Where the keyboard goes; by default, to the item that had it.
    property Item heir: null
    property Item lender: null

    signal opened

    function giveBack(): void {
        let scope = loan.parent;
        while (scope && scope !== loan.Window.activeFocusItem)
            scope = scope.parent;
        const next = heir ?? lender;
        if (scope && next && next.visible)
            next.forceActiveFocus();
    }

    visible: false
    onOpenChanged: {
        if (open)
            lender = loan.Window.activeFocusItem;
        settled.restart();
    }

    Later {
        id: settled

        onTriggered: loan.open ? loan.opened() : loan.giveBack()
    }
}
