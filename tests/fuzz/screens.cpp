// What ends up before the user's eyes: terminals and patches.

#include "app/gui/review/patch_lines.h"
#include "app/terminal_view/links.h"
#include "core/base/text.h"
#include "core/emulator/emulator.h"
#include "core/emulator/frame_source.h"
#include "core/highlight/syntax.h"
#include "core/highlight/words.h"
#include "core/receipts/cast.h"
#include "core/terminal/ansi_painter.h"
#include "core/terminal/frame_lane.h"
#include "core/terminal/plain_text.h"
#include "tests/fuzz/target.h"

namespace nodgate::fuzz {
namespace {

constexpr const char* terminalSample = "a\tb\r\n\x1B[1;38:2::1:2:3;48;5;9m\xE4\xB8\xAD"
                                       "e\xCC\x81\x1B[3b\x1B]0;title\x07\x1B]8;;http://a.test\x1B\\l"
                                       "\x1B[2;4r\x1B[2L\x1BM\x1B[6n\x1B[2@\x1B[?1049h\x1B(0q\x1B[2J\x1B[?"
                                       "1049l\x1BPq\x1B\\\n\n\n\nwraps past the edge";

FUZZ(plain_text, terminalSample) {
    const std::string text = sameInPieces(input, [](const Pieces& pieces) {
        terminal::PlainText plain;
        std::string out;
        for (const Input piece : pieces) {
            out += plain.feed(piece);
        }
        return out + plain.finish();
    });
    expect(isHarmless(text, "\n\t"));
    return !text.empty();
}

/// Byte FE and the two after it resize the terminal.
FUZZ(
    emulator, terminalSample,
    terminalSample + "\xFE\x03\x04x\x1B"
                     "7\xFE\x08\x20\x1B"
                     "8\x1B[?6h\x1B[9;9H\x1B[P"s,
    "\x1B[?2026h\x1B[4h\x1B[?7l\xF0\x9F\x91\xA9\xE2\x80\x8D\xF0\x9F\x92\xBB\x1B[?25$p\x1B]11;?\x07\x1B[!p\x1B"
    "c") {
    terminal::Emulator emulator;
    emulator.resize(5, 12);
    terminal::FrameSource source(emulator);
    terminal::Screen screen;
    terminal::AnsiPainter painter;
    painter.begin(4, 10);
    bool first = true;
    for (Input part : sections(input, "\xFE")) {
        if (!std::exchange(first, false) && part.size() >= 2) {
            emulator.resize(part[0] & 15, part[1] & 63);
            part.remove_prefix(2);
        }
        for (const Input piece : Pieces::cut(part)) {
            // An answer is typed at the agent, so it must never end a line.
            expect(emulator.write(piece).find_first_of("\r\n") == Input::npos);
            if (const auto frame = source.next()) {
                expect(screen.apply(frame->bytes) && isUtf8(painter.paint(frame->bytes)));
            }
        }
    }
    expect(!screen.started() || screen.text() == terminal::screenText(emulator.rows()));
    return screen.started();
}

FUZZ(keys, R"({"type":"paste","text":"a\r\n\u001b[201~b"})", R"({"type":"key","key":"f5","ctrl":true})",
     R"({"type":"mouse","action":"press","button":"left","row":1,"col":300})") {
    terminal::Emulator emulator;
    emulator.write("\x1B[?2004h\x1B[?1003h\x1B[?1004h");
    const Json event = jsonOrNull(input);
    const std::string typed = emulator.input(event);
    if (event["type"].str() == "paste" && !typed.empty()) {
        expect(typed.find("\x1B[201~") == typed.size() - 6);
    }
    return !typed.empty();
}

/// Checks each link near the screen's top left corner, and returns whether any of them opens.
bool hasSafeLinks(const terminal::Screen& screen) {
    bool any = false;
    for (int place = 0; place < 4 * 16; place += 3) {
        const CellEdge cell{screen.topLine() + place / 16, place % 16};
        const TerminalLink link = TerminalLink::at(screen, cell);
        const std::string target = link.target.toStdString();
        expect(std::ranges::all_of(target, [](char letter) { return letter > ' ' && letter <= '~'; }));
        expect(target.empty() || (link.range.begin <= cell && cell < link.range.end));
        if (link.opens()) {
            // It reads as where it leads.
            expect(target.starts_with("http") &&
                   split(target, '/').at(2).find('@') >= split(target, '/').at(2).find_first_of("?#"));
            any = true;
        }
    }
    return any;
}

std::string sampleFrames() {
    terminal::Emulator emulator;
    emulator.resize(3, 10);
    terminal::FrameSource source(emulator);
    emulator.write("\x1B[31mone\r\n");
    const std::string full = source.next()->bytes;
    emulator.write(terminalSample);
    return full + "\xFE\xFE" + source.next()->bytes;
}

/// The worker that makes frames may have been taken over.
FUZZ(frame, sampleFrames()) {
    terminal::Screen screen;
    terminal::AnsiPainter painter;
    painter.begin(4, 8);
    for (const Input bytes : sections(input, "\xFE\xFE")) {
        const auto frame = attempt([bytes] { return terminal::decodeFrame(bytes); });
        if (!frame) {
            return false;
        }
        const std::string encoded = terminal::encodeFrame(*frame);
        expect(terminal::decodeFrame(encoded).rows == frame->rows && isHarmless(frame->state.title));
        screen.apply(bytes);
        expect(isHarmless(screen.text(), "\n") && isHarmless(painter.paint(bytes), "\x1B\r\n\b\a"));
    }
    hasSafeLinks(screen);
    return true;
}

FUZZ(cast, terminalSample) {
    std::string out;
    receipts::CastWriter::begin(out, input.substr(0, 8));
    receipts::CastWriter writer;
    for (const Input piece : Pieces::cut(input)) {
        writer.add(out, {.kind = piece.size() == 7 ? 'r' : 'o', .data = std::string(piece)});
    }
    writer.end(out);
    for (Input rest = out; !rest.empty();) {
        expect(!Json::parse(takeLine(rest)).isNull());
    }
    return true;
}

FUZZ(patch,
     "diff --git a/a.cpp \"b/\\303\\251.py\"\nindex 1..2\n--- a/a.cpp\n+++ b/b.py\n@@ -1,2 +1,2 @@ f\n"
     " /* c\n-int a = 0x1F; */ \"s\\\"\"\n+int \xC3\xA9 = 1; '''\n\\ No newline at end of file\n",
     "diff --git a/x b/x\nGIT binary patch\nliteral 1\nIc${Mt\n\n") {
    const std::vector<gui::PatchLine> lines = gui::splitPatch(input);
    Input before;
    highlight::State state = 0;
    for (const gui::PatchLine& line : lines) {
        expect(line.offset + line.size <= input.size());
        const Input text = input.substr(line.offset, line.size);
        std::ignore = gui::titleOfHeading(text);
        std::vector<highlight::Span> spans;
        state = highlight::readLine(*highlight::languageOf(input.size() % 2 == 0 ? "a.cpp" : "a.py"), text,
                                    state, &spans);
        for (std::size_t end = 0; const highlight::Span& span : spans) {
            expect(std::exchange(end, span.end) <= span.begin && span.begin <= span.end &&
                   end <= text.size());
        }
        for (const highlight::Range& range : highlight::changedWords(text, std::exchange(before, text))) {
            expect(range.begin <= range.end && range.end <= text.size());
        }
    }
    return !lines.empty();
}

/// The first line is the file's name.
FUZZ(syntax, "a/b.cpp\nint f(0x1F); /* \xC3\xA9\n*/ \"s\\\"\" // don't", "x.py\n'''a\n\\''''#b",
     "Dockerfile\nRUN a#b", "a.SQL\nSelect 'a' -- b", "a.html\n<!-- a\n--><a b=\"c\">", "a.ts\n`a\n\\` b`") {
    const highlight::Language* language = highlight::languageOf(takeLine(input));
    if (language == nullptr) {
        return false;
    }
    highlight::State state = 0;
    for (const Input line : sections(input, "\n")) {
        std::vector<highlight::Span> spans;
        const highlight::State next = highlight::readLine(*language, line, state, &spans);
        // Lines that are not in view are read without spans.
        expect(highlight::readLine(*language, line, std::exchange(state, next)) == next);
        for (std::size_t end = 0; const highlight::Span& span : spans) {
            expect(std::exchange(end, span.end) <= span.begin && span.begin < span.end && end <= line.size());
            expect(!isUtf8(line) || isUtf8(line.substr(span.begin, end - span.begin)));
        }
    }
    return true;
}

/// A section that begins with "d" is the number of the daemon's frame. Any other is a packet of the lane.
FUZZ(lane, "d1|" + terminal::lanePacket(2, "two") + "|d2|" + terminal::lanePacket(4, "four") + "|d3|d0") {
    terminal::FrameOrder order;
    std::int64_t last = 0;
    bool early = false;
    for (const Input packet : sections(input, "|")) {
        if (packet.starts_with('d')) {
            const std::int64_t number = parseInteger(packet.substr(1)).value_or(0);
            const bool fresh = order.fromDaemon(number);
            expect(fresh || number <= last);
            last = fresh ? number : last;
        } else if (const Input frame = order.fromLane(packet); !frame.empty()) {
            // The lane can bring only the very next frame.
            expect(last > 0 && liesIn(frame, packet));
            expect(packet.size() > terminal::largestLanePacket ||
                   terminal::lanePacket(last + 1, frame) == packet);
            ++last;
            early = true;
        }
    }
    return early;
}

FUZZ(links, "(https://me@a.test/a_(b)?\xC3\xA9).\r\n\x1B]8;;file:///etc\x1B\\\xE4\xB8\xAD\x1B]8;;\x1B\\") {
    terminal::Emulator emulator;
    emulator.resize(4, 16);
    terminal::FrameSource source(emulator);
    emulator.write(input);
    terminal::Screen screen;
    const auto frame = source.next();
    return frame && screen.apply(frame->bytes) && hasSafeLinks(screen);
}

} // namespace
} // namespace nodgate::fuzz
