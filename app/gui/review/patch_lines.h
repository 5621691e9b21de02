#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nodgate::gui {

/// One row of a unified diff. Its text is a range of the patch, without the sign.
struct PatchLine {
    enum Kind { File, Note, Hunk, Context, Added, Removed };

    /// A longer line goes on in further rows, so that laying out one row never stalls the window.
    static constexpr std::size_t longest = 1000;

    Kind kind;
    std::size_t offset;
    std::size_t size;
    int oldNumber = 0; ///< 0 where the row has none.
    int newNumber = 0;
};

/// Cuts a git patch into rows. Index lines and the data of binary files are left out.
std::vector<PatchLine> splitPatch(std::string_view patch);

/// The path in a `diff --git` line, or "old → new". A line that can be read in two ways stays as it is.
std::string titleOfHeading(std::string_view line);

} // namespace nodgate::gui
