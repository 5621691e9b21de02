import QtQuick
import QtTest
import Nodgate

TestCase {
    id: test

    function make(component: Component, properties: var): var {
        const item = createTemporaryObject(component, test, properties);
        verify(item);
        verify(waitForRendering(item));
        return item;
    }

    function luminance(colour: color): real {
        const linear = (part) => part <= 0.04045 ? part / 12.92 : Math.pow((part + 0.055) / 1.055, 2.4);
        return 0.2126 * linear(colour.r) + 0.7152 * linear(colour.g) + 0.0722 * linear(colour.b);
    }

    function checkContrast(name: string, ink: color, ground: color, least: real): void {
        const both = [luminance(ink) + 0.05, luminance(ground) + 0.05];
        const ratio = Math.max(...both) / Math.min(...both);
        verify(ratio >= least, `${name}: ${ink} on ${ground} has ${ratio.toFixed(2)}:1`);
    }

    function init(): void {
        failOnWarning(/.*/);
    }

    function test_contrastMeetsWcagAA_data(): var {
        return [{tag: "light"}, {tag: "dark"}];
    }

    function test_contrastMeetsWcagAA(row: var): void {
        Theme.choice = row.tag;
        compare(Theme.dark, row.tag === "dark");
        for (const ground of [Theme.canvas, Theme.panel, Theme.raised]) {
            for (const ink of ["text", "muted", "accent", "good", "warn", "bad"]) {
                // Plain, under the pointer, selected, and as a badge.
                for (const wash of [Theme.clear, Theme.hover, Theme.selection, Theme.tint(Theme[ink], 0.12)])
                    checkContrast(ink, Theme[ink], Qt.tint(ground, wash), 4.5);
            }
            checkContrast("fieldLine", Theme.fieldLine, ground, 3);
        }
        checkContrast("primaryText", Theme.primaryText, Theme.primary, 4.5);
        checkContrast("terminalText", Theme.terminalText, Theme.terminal, 4.5);
    }

    function test_aClickLeavesTheKeyboardAndTabShowsIt(): void {
        const input = make(search, {y: 60});
        const item = make(button, {text: "Go"});
        input.forceActiveFocus();
        mouseClick(item);
        compare(item.presses, 1);
        verify(input.activeFocus);
        keyClick(Qt.Key_Tab);
        verify(item.visualFocus);
        compare(item.background.border.width, 2);
        keyClick(Qt.Key_Space);
        compare(item.presses, 2);
        item.enabled = false;
        mouseClick(item);
        compare(item.presses, 2);
    }

    function test_markupIsText(): void {
        const marked = make(label, {text: "<b>a</b>"});
        verify(marked.implicitWidth > 4 * make(label, {text: "a"}).implicitWidth);
    }

    function test_escapeEmptiesASearch(): void {
        const input = make(search, {});
        mouseClick(input);
        keyClick("a");
        compare(input.text, "a");
        keyClick(Qt.Key_Escape);
        compare(input.text, "");
    }

    function test_keysScrollAListWithinItsEnds(): void {
        const view = make(list, {});
        keyClick(Qt.Key_Tab);
        verify(view.activeFocus);
        keyClick(Qt.Key_Up);
        compare(view.contentY, 0);
        keyClick(Qt.Key_PageDown);
        compare(view.contentY, 60);
        keyClick(Qt.Key_End);
        verify(view.atYEnd);
        keyClick(Qt.Key_Home);
        verify(view.atYBeginning);
    }

    function test_tabBringsAButtonIntoSight(): void {
        const view = make(scroller, {});
        keyClick(Qt.Key_Tab);
        verify(view.contentY >= 432 - view.height);
    }

    function test_progressStandsStillWhileHidden(): void {
        const line = make(progress, {});
        tryVerify(() => line.step > 0);
        line.visible = false;
        const step = line.step;
        wait(150);
        compare(line.step, step);
    }

    name: "controls"
    width: 400
    height: 300
    visible: true
    when: windowShown

    Component {
        id: button

        ActionButton {
            property int presses: 0

            onClicked: presses += 1
        }
    }
    Component {
        id: label

        PlainText {}
    }
    Component {
        id: search

        SearchInput {
            width: 200
        }
    }
    Component {
        id: progress

        ProgressLine {}
    }
    Component {
        id: list

        RowList {
            width: 200
            height: 100
            model: 1000
            delegate: Rectangle {
                width: 200
                height: 20
            }
        }
    }
    Component {
        id: scroller

        Scroller {
            width: 200
            height: 100
            contentHeight: 500

            ActionButton {
                y: 400
            }
        }
    }
}
