#pragma once

#include "core/review/overlay.h"

namespace nodgate::review {

/// A commit of the new branch, or the one under it.
struct Tip {
    Oid commit; ///< All zeros where there is none, or none yet.
    Oid tree = emptyTree();
    Oid unmoved = emptyTree(); ///< Its tree as it would be without `onto`.
};

/// The commits of a landing, as they are made in a draft.
class Branch {
public:
    /// Starts at the run's base or at `onto`, and commits there what the user had not.
    Branch(const Workspace& workspace, const LandRequest& request, const Store& store, Draft& draft);

    /// The commit under the run's work.
    const Tip& start() const { return m_start; }
    const Overlay& overlay() const { return m_overlay; }
    std::string shownOnto() const;

    /// Takes out the edits that may not land, and returns their paths. Throws where one that stays
    /// is unfit for a commit.
    std::vector<std::string> vet(Edits& edits) const;
    /// The trees of `parent` with these edits. Throws where they conflict with `onto`.
    Tip edited(const Tip& parent, const Edits& edits);
    /// Commits these trees in the user's name.
    Tip commit(Tip tip, const Tip& parent, const std::string& message);
    /// Replays the agent's commits up to `head` on the start, and notes what they edit in `touched`.
    /// Where it throws, it adds none.
    Tip carry(const Oid& start, const Oid& head, Edits& touched);
    /// Adds a warning that names these paths, if there are any.
    void warn(const std::string& lead, const std::vector<std::string>& paths);

    std::vector<Oid> commits; ///< The new ones, each after its parents.
    std::vector<std::string> warnings;

private:
    Tip commitStart();

    const LandRequest& m_request;
    Draft& m_draft;
    const ObjectReader& m_read;
    Tip m_base;
    Overlay m_overlay;
    Tip m_start;
};

} // namespace nodgate::review
