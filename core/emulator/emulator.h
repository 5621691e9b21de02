#pragma once

#include "core/emulator/machine.h"
#include "core/terminal/escape_parser.h"
#include "core/terminal/frame.h"

namespace nodgate {
class Json;
}

namespace nodgate::terminal {

/// The terminal that an agent talks to. Only sequences on a list reach libvterm, written anew with
/// few and small numbers: it overflows on many parameters and loops for ever on a stray repeat.
class Emulator : private EscapeParser {
public:
    /// An emulator as it once was.
    class Snapshot {
        friend class Emulator;
        std::shared_ptr<const Emulator> m_copy;
    };

    Emulator() = default;

    Snapshot snapshot() const;
    /// Only for the emulator that the snapshot was taken of.
    void restore(const Snapshot& snapshot) { *this = *snapshot.m_copy; }

    /// Takes the agent's output, and returns the answers to its queries.
    std::string write(std::string_view bytes);
    /// Returns the bytes that a key, text, paste, mouse or focus event sends to the agent; none for
    /// an event that is not understood.
    std::string input(const Json& event);
    /// The size is clamped to the limits in line.h.
    void resize(std::int64_t rows, std::int64_t cols);

    State state() const;
    const std::vector<Line>& rows() const { return m_machine.grid().lines(); }
    const Row& row(int number) const { return m_machine.grid().row(number); }
    const Scrollback& scrollback() const { return m_machine.scrollback(); }
    /// The state that the program last reported with OSC 7501, such as "working" or "idle".
    const std::string& status() const { return m_status; }

    /// Whether the agent has asked that the screen not be shown until it has finished drawing.
    bool synchronizing() const { return m_synchronizing; }
    void stopSynchronizing() { m_synchronizing = false; }

private:
    Emulator(const Emulator&) = default;
    Emulator& operator=(const Emulator&) = default;

    void onText(std::string_view text) override;
    void onControl(char control) override;
    void onEscape(char intermediate, char command) override;
    void onCsi(const Csi& csi) override;
    void onOsc(std::string_view content) override;

    void onPlainCsi(const Csi& csi);
    void onStatus(std::string_view report);
    void forward(const Csi& csi);
    void setPrivateMode(int number, bool on);
    void reportPrivateMode(const Csi& csi);
    void saveCursor(bool save);
    void repeatLastCharacter(int count);
    void useAscii();
    void softReset();
    void hardReset();

    State m_state; ///< Its size and cursor position are the machine's to know.
    Machine m_machine{m_state.rows, m_state.cols};
    Style m_savedPen;
    std::string m_lastCharacter;
    std::string m_status;
    bool m_synchronizing = false;
};

} // namespace nodgate::terminal
