#include "app/daemon/environment.h"
#include "app/daemon/workspaces/review.h"
#include "core/base/clock.h"
#include "core/base/text.h"

namespace nodgate::server {
namespace {

constexpr const char* reviewedFile = "reviewed.json";

/// One landing: a dry run in every repository, then the receipt, then the branches.
class Landing : public std::enable_shared_from_this<Landing> {
public:
    using Done = std::function<void(const Failure&, const Json&)>;

    Landing(Run& run, Json params, std::string by, Done done)
        : m_run(run), m_params(std::move(params)), m_by(std::move(by)), m_done(std::move(done)),
          m_branch(m_params["branch"].str().empty() ? "nodgate-" + run.id() : m_params["branch"].str()) {}

    void begin(const std::string& current) {
        try {
            chooseTree(current);
        } catch (const Error& error) {
            m_done(error, {});
            return;
        }
        callWorker(true, [self = shared_from_this()](const Failure& failure, const Json& planned) {
            failure ? self->m_done(failure, {}) : self->record(planned);
        });
    }

private:
    void chooseTree(const std::string& current) {
        const std::string reviewed = m_run.folder().load(reviewedFile).str();
        m_tree = m_params["tree"].str().empty() ? current : m_params["tree"].str();
        if (m_params["tree"].str().empty() && !reviewed.empty() && reviewed != current) {
            throw refused("the run's files have changed since you last read its diff, so nothing was landed",
                          "Read `nodgate diff " + m_run.id() + "` again, or land what you read: --tree " +
                              reviewed);
        }
        if (m_tree == m_run.workspaces().baseTree()) {
            throw refused("run " + m_run.id() + " has no changes to land",
                          "`nodgate checkpoints` lists earlier states.");
        }
        for (const std::string& file : m_params["files"].toStrings()) {
            bool placed = false;
            for (std::size_t index = 0; index < m_run.workspaces().all().size(); ++index) {
                placed = placed || file.starts_with(prefixOf(index));
            }
            if (!placed) {
                throw refused(file + " is in none of the run's repositories",
                              "Name it as `nodgate diff --stat` does.");
            }
        }
    }

    std::string prefixOf(std::size_t index) const {
        return m_run.workspaces().all().size() > 1 ? m_run.workspaces().nameOf(index) + "/" : "";
    }

    /// Null for a repository that has nothing to land.
    Json jobFor(std::size_t index, bool dryRun) const {
        Json files = Json::array();
        for (const std::string& file : m_params["files"].toStrings()) {
            if (file.starts_with(prefixOf(index))) {
                files.push(file.substr(prefixOf(index).size()));
            }
        }
        const std::string tree = treePart(m_tree, index);
        if (isPartial() ? files.items().empty() : tree == treePart(m_run.workspaces().baseTree(), index)) {
            return {};
        }
        const std::string& given = m_params["message"].str();
        const std::string message =
            given.empty() ? m_run.record()["name"].str() + "\n\nNodgate-Run: " + m_run.id() + "\n" : given;
        Json job = Json::object({{"tree", tree},
                                 {"branch", m_branch},
                                 {"files", files},
                                 {"message", message},
                                 {"squash", m_params["squash"].boolean()},
                                 {"time_ms", m_timeMs},
                                 {"dry_run", dryRun}});
        if (!dryRun) {
            job.set("expect", m_planned.at(index)); // The commit that the receipt names.
        }
        return m_params["onto"].str().empty() ? job : job.set("onto", m_params["onto"]);
    }

    bool isPartial() const { return !m_params["files"].items().empty(); }

    void callWorker(bool dryRun, const Done& done) {
        const auto collect = [self = shared_from_this(), done](const Failure& failure,
                                                               const Workspaces::Replies& replies) {
            Json landed = Json::array();
            Json warnings = Json::array();
            for (std::size_t index = 0; index < replies.size(); ++index) {
                const Json& reply = replies[index].head;
                if (reply.has("commit")) {
                    self->m_planned.emplace(index, reply["commit"]);
                    landed.push(Json::object({{"repo", self->m_run.workspaces().all()[index]["repo"]},
                                              {"commit", reply["commit"]},
                                              {"commits", reply["commits"]}}));
                }
                for (const Json& warning : reply["warnings"].items()) {
                    warnings.push(warning);
                }
            }
            done(failure, Json::object({{"branch", self->m_branch},
                                        {"tree", self->m_tree},
                                        {"partial", self->isPartial()},
                                        {"landed", landed},
                                        {"warnings", warnings}}));
        };
        m_run.workspaces().each(
            "land", [this, dryRun](std::size_t index) { return jobFor(index, dryRun); },
            gitEnvironment(environmentFromJson(m_params["env"])), collect);
    }

    void record(const Json& planned) {
        const auto self = shared_from_this();
        const Event intent{.kind = "land",
                           .summary = "Land the changes as the branch " + m_branch,
                           .by = m_by,
                           .detail = Json(planned).set("files", m_params["files"].items())};
        m_run.amend(
            intent, [self](const Outcome& after) { self->write(after); },
            [self](const Failure& failure) { self->m_done(failure, self->m_result); });
    }

    void write(const Outcome& after) {
        callWorker(false, [self = shared_from_this(), after](const Failure& failure, const Json& result) {
            self->m_result = result;
            self->m_run.journal().add(
                {.kind = "result",
                 .summary = failure ? failure->what() : "Made the branch " + self->m_branch,
                 .by = "nodgate",
                 .detail = Json::object({{"landed", result["landed"]}})});
            if (!failure) {
                self->m_run.update(
                    Json::object({{"landed", Json(self->m_run.record()["landed"]).push(result)}}));
            }
            after(failure);
        });
    }

    Run& m_run;
    Json m_params;
    std::string m_by;
    Done m_done;
    std::string m_branch;
    std::string m_tree;
    std::int64_t m_timeMs = nowMs();
    std::map<std::size_t, Json> m_planned; ///< Each repository's commit, from the dry run.
    Json m_result;
};

} // namespace

void noteReviewed(Run& run, const std::string& tree) {
    if (fs::exists(run.folder().path()) && run.folder().load(reviewedFile).str() != tree) {
        run.folder().save(reviewedFile, tree);
    }
}

void land(Run& run, const Json& params, const std::string& by,
          const std::function<void(const Failure&, const Json&)>& done) {
    const auto landing = std::make_shared<Landing>(run, params, by, done);
    if (run.finished()) {
        landing->begin(run.record()["tree"].str().empty() ? run.checkpoints().lastTree()
                                                          : run.record()["tree"].str());
        return;
    }
    run.checkpoints().take("land", true, [landing, done](const Failure& failure, const Snapshot& snapshot) {
        failure ? done(failure, {}) : landing->begin(snapshot.tree);
    });
}

} // namespace nodgate::server
