#pragma once

#include "app/gui/runs/run_list.h"

namespace nodgate::gui {

/// What sets this run apart from a plain one: place, link, image, ports, repositories, origin and landings.
std::vector<Entry> factsOf(const Json& run, const RunList& runs);

/// The run's controls by level: each level that it has, with the controls' names as `title`.
std::vector<Entry> levelsOf(const Json& run);

/// The task, or the command where there is none.
QString taskOf(const Json& run);
/// The name of its first repository.
QString placeOf(const Json& run);
QString permissionsOf(const Json& run);
/// How long a live run has been going, or how long ago it ended.
QString ageOf(const Json& run, std::int64_t now);
/// When it started and how long it took, as a sentence.
QString timesOf(const Json& run);

} // namespace nodgate::gui
