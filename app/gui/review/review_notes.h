#pragma once

#include "core/base/files.h"
#include "core/base/json.h"

#include <map>

namespace nodgate::gui {

struct LineComment {
    std::string path;
    bool onRemoved = false; ///< `number` counts in the old file.
    int number = 0;
    std::string quote;
    std::string text;
    bool sent = false;
};

/// What a reviewer has marked and written on one run, kept in that run's folder.
struct ReviewNotes {
    std::map<std::string, std::string> viewed; ///< A path, and the digest of its diff when it was viewed.
    std::vector<LineComment> comments;

    /// Empty where there is no file. Throws where it is damaged or of a newer version.
    static ReviewNotes load(const fs::path& file);
    void save(const fs::path& file) const;
    /// The comments that are not sent yet, as one message for the agent.
    std::string message() const;
};

} // namespace nodgate::gui
