#pragma once

#include "core/rpc/channel.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

namespace nodgate::test {

/// One job of the real nodgate-git. Under root it runs without root's way past file permissions.
class GitJob {
public:
    /// `fileSizeLimit`, where it is not 0, stands in for a full disk.
    GitJob(const Json& job, const fs::path& home, std::size_t fileSizeLimit = 0);
    ~GitJob();

    /// Throws the worker's error.
    rpc::Message reply();

private:
    QProcess m_process;
    std::optional<rpc::Channel> m_channel;
};

/// A user's repository, and a run that starts from it.
class Project {
public:
    Project();
    ~Project();

    fs::path path(const fs::path& name) const { return fs::canonical(m_folder.path()) / name; }
    fs::path repo() const { return path("my prøject"); }
    fs::path root() const { return workspace["root"].str(); }
    std::string warnings() const { return workspace["warnings"].dump(); }

    /// Runs a shell script that must succeed. Its git has an identity, and none of the user's settings.
    std::string shell(const fs::path& folder, const std::string& script) const;
    std::string user(const std::string& script) const { return shell(repo(), script); }
    std::string agent(const std::string& script) const { return shell(root(), script); }
    /// Runs the script in the user's repository and commits the result.
    void commit(const std::string& script) const;

    /// Each job is for a new run folder.
    Json prepareJob(const char* mode = "clone");
    Json diffJob() const { return Json::object({{"type", "diff"}, {"workspace", workspace}}); }
    void prepare(const Json& job);
    void prepare() { prepare(prepareJob()); }
    rpc::Message diff() const { return GitJob(diffJob(), path("home")).reply(); }
    /// "added a, renamed b > c"
    std::string changes() const;

    /// A fresh clone of the user's HEAD after `git apply --index`.
    fs::path applied(const std::string& patch) const;
    /// What differs between the agent's tree, as `git add -A` sees it, and the base with the diff applied.
    std::string mismatch() const;
    /// The names, sizes and times of everything in the user's repository.
    std::string fingerprint() const;
    /// The content of every object in the agent's repository, reachable or not.
    std::string everyObject() const { return agent("git cat-file --batch-all-objects --batch"); }

    Json workspace;

private:
    TempDir m_folder;
    int m_runs = 0;
};

} // namespace nodgate::test
