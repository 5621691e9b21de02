pragma Singleton
import QtQuick
import Nodgate

// Every colour and text size. Text colours keep a contrast of 4.5:1 on the three backgrounds.
QtObject {
    readonly property SystemPalette system: SystemPalette {}
    // "light", "dark", or anything else to follow the system.
    property string choice
    readonly property bool dark: choice === "dark" || (choice !== "light" && system.window.hslLightness < 0.5)

    readonly property color canvas: dark ? "#14171d" : "#ffffff"
    readonly property color panel: dark ? "#0f1116" : "#f4f5f8"
    readonly property color raised: dark ? "#1d212a" : "#ffffff"
    readonly property color line: dark ? "#2a2f3b" : "#dcdfe6"
    readonly property color strongLine: dark ? "#414858" : "#b8bec9"
    readonly property color fieldLine: dark ? "#666f83" : "#848c9b"
    readonly property color text: dark ? "#e6e9ef" : "#1a1e26"
    readonly property color muted: dark ? "#98a1b3" : "#596273"
    readonly property color accent: dark ? "#7fa7ff" : "#2458d0"
    readonly property color good: dark ? "#5fd39a" : "#11703f"
    readonly property color warn: dark ? "#f0b955" : "#8a5600"
    readonly property color bad: dark ? "#ff8585" : "#bd2530"
    readonly property color codeKeyword: dark ? "#cfa5ff" : "#7a2fc2"
    readonly property color codeText: dark ? "#7fd6e0" : "#08626e"
    readonly property color primary: dark ? "#3868dd" : "#2a60dc"
    readonly property color primaryText: "#ffffff"
    readonly property color hover: tint(text, 0.06)
    readonly property color selection: tint(accent, 0.14)
    readonly property color shadow: Qt.rgba(0, 0, 0, dark ? 0.2 : 0.045)
    readonly property color clear: "transparent"
    // Agents pick their colours for a dark screen, so the terminal is dark in both themes.
    readonly property color terminal: "#0b0d11"
    readonly property color terminalText: "#d8dce4"

    readonly property int small: 11
    readonly property int body: 13
    readonly property int large: 15
    readonly property int title: 19
    readonly property int radius: 7
    readonly property string mono: "monospace"

    function colorOf(tone: int): color {
        return tone === Tone.Accent ? accent : tone === Tone.Good ? good
             : tone === Tone.Warn ? warn : tone === Tone.Bad ? bad : muted;
    }

    function tint(base: color, opacity: real): color {
        return Qt.rgba(base.r, base.g, base.b, opacity);
    }
}
