import QtQuick
import QtQuick.Controls.Basic
import QtQuick.Layouts
import Nodgate

// Always there, so that starting a replay does not resize the agent's terminal.
Rectangle {
    id: bar

    required property Workbench app
    readonly property Replay replay: app.terminals.replay
    readonly property bool present: app.run.live && !replay.active

    // The keyboard should go back to the terminal.
    signal used()

    objectName: "replayBar"
    height: 40
    color: Theme.canvas

    Divider {
        width: parent.width
    }
    RowLayout {
        anchors.fill: parent
        anchors.leftMargin: 6
        anchors.rightMargin: 6
        spacing: 6

        ActionButton {
            objectName: "playReplay"
            text: bar.replay.playing ? qsTr("Pause the replay (Space)") : qsTr("Replay the terminal (Space)")
            glyph: bar.replay.playing ? "pause" : "play"
            compact: true
            flat: true
            onClicked: bar.replay.togglePlaying()
        }
        Slider {
            id: scrubber

            objectName: "scrubber"
            Layout.fillWidth: true
            Layout.fillHeight: true
            Layout.minimumWidth: 40
            value: bar.replay.fraction
            stepSize: 0.01
            focusPolicy: Qt.TabFocus
            Accessible.name: qsTr("Moment of the run")
            onMoved: bar.replay.seekToFraction(position)

            background: Rectangle {
                x: scrubber.leftPadding
                y: (scrubber.height - height) / 2
                width: scrubber.availableWidth
                height: 4
                radius: 2
                color: Theme.line

                Rectangle {
                    width: scrubber.visualPosition * parent.width
                    height: parent.height
                    radius: 2
                    color: bar.replay.active ? Theme.accent : Theme.strongLine
                }
            }
            handle: Rectangle {
                x: scrubber.leftPadding + scrubber.visualPosition * (scrubber.availableWidth - width)
                y: (scrubber.height - height) / 2
                width: 14
                height: 14
                radius: 7
                color: bar.replay.active ? Theme.accent : Theme.muted
                border.width: scrubber.visualFocus ? 2 : 0
                border.color: Theme.text
            }
        }
        // The right side keeps its width, or the scrubber would move under the pointer.
        PlainText {
            objectName: "replayTime"
            Layout.preferredWidth: Math.max(implicitWidth, 76)
            horizontalAlignment: Text.AlignHCenter
            text: bar.replay.behind ? qsTr("Seeking…") : bar.replay.time
            color: Theme.muted
            font.pixelSize: Theme.small
        }
        ActionButton {
            objectName: "replaySpeed"
            Layout.preferredWidth: 42
            horizontalPadding: 0
            text: qsTr("%1×").arg(bar.replay.speed)
            flat: true
            Accessible.name: qsTr("Speed: %1").arg(text)
            onClicked: bar.replay.nextSpeed()
        }
        CheckMark {
            objectName: "skipIdle"
            text: qsTr("Skip idle")
            ticked: bar.replay.skipsIdle
            focusPolicy: Qt.TabFocus
            onClicked: bar.replay.skipsIdle = !ticked
        }
        Item {
            Layout.preferredWidth: Math.max(back.implicitWidth, 100)
            Layout.fillHeight: true
            visible: bar.app.run.live

            Badge {
                anchors.centerIn: parent
                visible: bar.present
                glyph: "dot"
                word: bar.app.connection.online ? qsTr("Live") : qsTr("Offline")
                tone: bar.app.connection.online ? Tone.Good : Tone.Neutral
            }
            ActionButton {
                id: back

                objectName: "backToLive"
                anchors.centerIn: parent
                height: 28
                visible: !bar.present
                text: qsTr("Back to live")
                primary: true
                onClicked: {
                    bar.replay.leave();
                    bar.used();
                }
            }
        }
    }
}
