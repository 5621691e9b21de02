#pragma once

#include "core/review/attributes.h"
#include "core/review/draft.h"
#include "core/review/path_rules.h"

namespace nodgate::review {

/// A run sees only part of the user's tree. So what lands is never one of the run's trees as such,
/// but the run's edits on the user's tree, and this decides which edits may pass.
class Overlay {
public:
    /// `userTree` is that of the commit at the user's HEAD when the run started.
    Overlay(const Workspace& workspace, const Store& store, Draft& draft, const Oid& userTree);

    /// What the user had not committed at the start.
    Edits uncommitted() const;
    /// Takes out the edits that may not land, and returns their paths.
    std::vector<std::string> screen(Edits& edits) const;
    /// The files that these edits write and that git would have passed through a filter program.
    std::vector<std::string> filtered(const Edits& edits) const;

private:
    bool isPinned(const std::string& path) const;

    const ObjectReader& m_read;
    OutOfBounds m_outOfBounds;
    Attributes m_attributes;
    Edits m_unseen;   ///< From the user's tree to the run's first.
    Listing m_pinned; ///< The user's entries that the run never saw as they are.
};

} // namespace nodgate::review
