#include "core/terminal/frame.h"

#include "core/base/text.h"
#include "core/terminal/line_reader.h"
#include "core/terminal/wire.h"

namespace nodgate::terminal {
namespace {

/// Far enough from the end of the type that sums of line numbers cannot overflow.
constexpr std::uint64_t maxTopLine = std::uint64_t{1} << 52;

void putState(std::string& out, const State& state) {
    for (const int number : {state.rows, state.cols, state.cursorRow, state.cursorCol,
                             static_cast<int>(state.cursorShape), static_cast<int>(state.mouse)}) {
        wire::putNumber(out, number);
    }
    wire::putNumber(out, state.modes);
    wire::putBytes(out, state.title);
}

std::string_view takeTitle(std::string_view& in) {
    const std::string_view title = wire::takeBytes(in);
    for (std::string_view rest = title; !rest.empty();) {
        const CodePoint point = decodeUtf8(rest);
        if (!point.valid || !isPrintable(point.value) || title.size() > maxTitleBytes) {
            throw wire::malformed("the title is not short, printable text");
        }
        rest.remove_prefix(point.length);
    }
    return title;
}

State takeState(std::string_view& in) {
    State state;
    state.rows = wire::takeInt(in, minRows, maxRows);
    state.cols = wire::takeInt(in, minCols, maxCols);
    state.cursorRow = wire::takeInt(in, 0, state.rows - 1);
    state.cursorCol = wire::takeInt(in, 0, state.cols - 1);
    state.cursorShape = static_cast<CursorShape>(wire::takeInt(in, 0, static_cast<int>(CursorShape::Bar)));
    state.mouse = static_cast<MouseMode>(wire::takeInt(in, 0, static_cast<int>(MouseMode::Move)));
    state.modes = wire::takeInt(in, 0, State::All);
    state.title = takeTitle(in);
    return state;
}

std::string_view takeLine(std::string_view& in, Frame& frame) {
    const std::string_view line = wire::takeBytes(in);
    for (LineReader reader(line, frame.state.cols); reader.next();) {
        frame.widest = std::max(frame.widest, reader.end());
    }
    return line;
}

} // namespace

std::string encodeFrame(const Frame& frame) {
    std::string out;
    wire::putNumber(out, frameVersion);
    wire::putNumber(out, frame.full ? 1 : 0);
    putState(out, frame.state);
    wire::putNumber(out, frame.top);
    wire::putNumber(out, frame.kept);
    wire::putNumber(out, frame.scrolled.size());
    for (const std::string_view line : frame.scrolled) {
        wire::putBytes(out, line);
    }
    wire::putNumber(out, frame.rows.size());
    for (const auto& [row, line] : frame.rows) {
        wire::putNumber(out, row);
        wire::putBytes(out, line);
    }
    return out;
}

Frame decodeFrame(std::string_view bytes) {
    if (const auto version = wire::takeNumber(bytes, UINT32_MAX); version == 0 || version > frameVersion) {
        throw badInput("the terminal frame comes from another version of nodgate",
                       "Run `nodgate daemon stop`, then try again.");
    }
    Frame frame;
    frame.full = wire::takeInt(bytes, 0, 1) == 1;
    frame.state = takeState(bytes);
    frame.top = static_cast<LineNumber>(wire::takeNumber(bytes, maxTopLine));
    frame.kept = wire::takeInt(bytes, 0, Scrollback::maxLines);
    frame.scrolled.resize(wire::takeInt(bytes, frame.full ? frame.kept : 0, frame.kept));
    for (std::string_view& line : frame.scrolled) {
        line = takeLine(bytes, frame);
    }
    frame.rows.resize(wire::takeInt(bytes, 0, frame.state.rows));
    for (auto& [row, line] : frame.rows) {
        row = wire::takeInt(bytes, 0, frame.state.rows - 1);
        line = takeLine(bytes, frame);
    }
    if (!bytes.empty()) {
        throw wire::malformed("bytes follow its end");
    }
    return frame;
}

} // namespace nodgate::terminal
