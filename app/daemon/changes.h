#pragma once

#include "app/daemon/job.h"
#include "app/daemon/services.h"

#include <list>

namespace nodgate::server {

struct Diff {
    Json files = Json::array();
    std::string patch;
    Json warnings = Json::array(); ///< What the patch leaves out.
};

/// A run's workspace, through the git worker: the daemon itself never reads what an agent wrote.
class Changes {
public:
    using Prepared = std::function<void(const std::optional<Error>& failure)>;
    using Compared = std::function<void(const std::optional<Error>& failure, const Diff& diff)>;

    explicit Changes(fs::path directory) : m_directory(std::move(directory)) {}

    /// `request` has the members of the worker's `prepare` message, less `directory`.
    void prepare(Json request, const runtime::Environment& userEnvironment, const Prepared& done);
    /// What `prepare` answered.
    const Json& workspace();
    void compare(const Compared& done);

    /// The list of files that goes with the sealed patch.
    void keepFileList(const Json& files) const;
    Json keptFileList() const;

private:
    void start(std::string_view type, Json members, const runtime::Environment& environment,
               const Job::Done& done);
    void save(const char* name, const Json& content) const;
    Json load(const char* name) const;

    fs::path m_directory;
    Json m_workspace;
    std::list<std::optional<Job>> m_jobs;
};

} // namespace nodgate::server
