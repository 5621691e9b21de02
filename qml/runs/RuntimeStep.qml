import QtQuick
import Nodgate

FormStep {
    id: step

    required property RunForm form
    required property bool roomy
    // The form's, which scrolls to the fields that a choice brings.
    required property Flickable view

    title: qsTr("Runtime")

    ChoiceGroup {
        objectName: "runtime"
        enabled: !step.form.resumes
        opacity: enabled ? 1 : 0.6
        roomy: step.roomy
        choices: step.form.runtimes
        chosenKey: step.form.runtime
        Accessible.name: qsTr("Runtime")
        onPicked: (key) => {
            step.form.runtime = key;
            placeFields.wanted = placeFields.visible;
        }
    }
    PlaceFields {
        id: placeFields

        // They stand below all the cards, which in a small window is out of view.
        property bool wanted: false

        place: step.form.place
        runtime: step.form.runtime

        Connections {
            function onAfterAnimating(): void {
                const end = placeFields.mapToItem(step.view.contentItem, 0, placeFields.height + 12);
                step.view.contentY = Math.max(step.view.contentY, end.y - step.view.height);
                placeFields.wanted = false;
            }

            target: placeFields.wanted ? step.Window.window : null
        }
    }
    MoreOptions {
        options: step.form.options
    }
}
