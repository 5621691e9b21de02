pragma ComponentBehavior: Bound
import QtQuick
import Nodgate

Flow {
    id: chips

    required property PolicyForm form
    readonly property var presets: form.presets

    Repeater {
        model: chips.presets.length

        CheckMark {
            id: chip

            required property int index
            readonly property var preset: chips.presets[index]

            objectName: "preset:" + preset.name
            width: 96
            text: preset.name
            ticked: preset.chosen || preset.inherited
            enabled: preset.chosen || preset.whole || !preset.inherited
            hoverEnabled: true
            Accessible.description: preset.description
            onClicked: chips.form.togglePreset(preset.name)

            Tip {
                visible: chip.hovered
                text: chip.preset.description
            }
        }
    }
}
