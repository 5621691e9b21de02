#pragma once

namespace nodgate::gui {

class Workbench;

/// Adds what the Changes and Checkpoints tabs do to the palette.
void addReviewCommands(Workbench& app);

} // namespace nodgate::gui
