#pragma once

#include "tests/integration/workspace/fixture.h"

namespace nodgate::test {

/// A project whose run is checkpointed, restored, landed and removed.
class Reviewed : public Project {
public:
    /// Prepares a run; `members` are added to the job.
    void begin(const QString& mode = "clone", std::initializer_list<Json::Member> members = {});
    /// Does a job on the workspace, and returns the reply's head.
    Json job(const char* type, std::initializer_list<Json::Member> members = {}) const;
    std::string checkpoint() const { return job("checkpoint")["tree"].str(); }
    Json restore(const std::string& tree) const { return job("restore", {{"tree", tree}}); }
    /// Lands a fresh checkpoint as the branch "landed", unless `members` say otherwise, and then
    /// requires `git fsck --strict` to pass.
    Json land(std::initializer_list<Json::Member> members = {}) const;
    /// The error of such a landing, or a complaint where it changed the user's repository.
    std::string refusal(std::initializer_list<Json::Member> members) const;
    void remove(bool keepStore) const;
    fs::path directory() const { return fs::path(workspace["store"].str()).parent_path(); }

    /// "author: subject [changed files]" for each commit in the range, oldest first.
    std::string log(const std::string& range = "main..landed") const;
    /// The names, kinds, permissions and content of all in the agent's tree but .git.
    std::string contents() const;
};

/// Adds the column "mode" with a row for each.
void addModeRows();

} // namespace nodgate::test
