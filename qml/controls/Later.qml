import QtQuick

// After restart(), it triggers once the present event has been dealt with.
Timer {
    interval: 0
}
