#include "app/daemon/workspaces/workspaces.h"

#include "core/base/text.h"

namespace nodgate::server {
namespace {

constexpr const char* workspacesFile = "workspaces.json";

std::string joinedTree(const Workspaces::Replies& replies) {
    std::vector<std::string> parts;
    for (const rpc::Message& reply : replies) {
        parts.push_back(reply.head["tree"].str());
    }
    return join(parts, "+");
}

} // namespace

std::string treePart(const std::string& tree, std::size_t index) {
    const std::vector<std::string> parts = split(tree, '+');
    return index < parts.size() ? parts[index] : "";
}

runtime::Environment gitEnvironment(const runtime::Environment& userEnvironment) {
    return loop::only(userEnvironment, {"HOME", "XDG_CONFIG_HOME"});
}

void Workspaces::runAll(const std::string& type, const Json::Array& jobs,
                        const runtime::Environment& environment, const Answered& done) {
    m_settling.clear(); // Whatever needs the store on disk syncs it itself.
    struct Progress {
        Replies replies;
        Failure failure;
        std::size_t left = 1;
    };
    const auto progress = std::make_shared<Progress>(Progress{Replies(jobs.size())});
    const auto oneLess = [progress, done] {
        if (--progress->left == 0) {
            done(progress->failure, progress->replies);
        }
    };
    Json variables = Json::object();
    for (const auto& [name, value] : environment) {
        variables.set(name, value);
    }
    for (std::size_t index = 0; index < jobs.size(); ++index) {
        if (jobs[index].isNull()) {
            continue;
        }
        ++progress->left;
        const auto slot = m_jobs.emplace(m_jobs.end());
        const auto finish = [this, slot, progress, index, oneLess,
                             settles = type == "prepare"](const Failure& failure, rpc::Message& reply) {
            progress->replies[index] = std::move(reply);
            progress->failure = progress->failure ? progress->failure : failure;
            // A worker that has answered does no more, so the next step need not wait for its exit.
            std::list<std::optional<Job>> ending;
            ending.splice(ending.end(), m_jobs, slot);
            if (failure) {
                ending.clear();
            } else {
                std::unique_ptr<loop::Worker> worker = ending.front()->release();
                worker->reapLater();
                if (settles) {
                    awaitSettling(std::move(worker));
                }
            }
            oneLess();
        };
        try {
            slot->emplace("nodgate-git", m_git.take(), type, Json(jobs[index]).set("environment", variables),
                          finish);
        } catch (const Error& error) {
            rpc::Message none;
            finish(error, none);
        }
    }
    oneLess();
}

void Workspaces::awaitSettling(std::unique_ptr<loop::Worker> worker) {
    const auto slot = m_settling.insert(m_settling.end(), std::move(worker));
    (*slot)->setHandlers(
        {.message = [](rpc::Message&) {}, .closed = [this, slot] { m_settling.erase(slot); }});
}

void Workspaces::settle() {
    for (const auto& worker : m_settling) {
        worker->send("settle");
    }
}

void Workspaces::abandon(const Error& failure) {
    // The last callback may add a job that cleans up.
    for (std::size_t left = m_jobs.size(); left > 0; --left) {
        m_jobs.front()->abandon(failure);
    }
}

void Workspaces::each(const std::string& type, const std::function<Json(std::size_t)>& membersFor,
                      const runtime::Environment& environment, const Answered& done) {
    Json::Array jobs;
    try {
        if (all().empty()) {
            throw refused("the run's folder " + m_folder.path().string() + " is gone",
                          "`nodgate diff` and `nodgate export` still work for a sealed run.");
        }
        for (std::size_t index = 0; index < all().size(); ++index) {
            Json members = membersFor(index);
            jobs.push_back(members.isNull() || isBare() ? Json() : members.set("workspace", all()[index]));
        }
    } catch (const Error& error) {
        Replies none;
        done(error, none);
        return;
    }
    runAll(type, jobs, environment, [=, this](const Failure& failure, Replies& replies) {
        // These change nothing of the agent's, and a seal should not lose its patch with one worker.
        const bool again = (type == "checkpoint" || type == "diff") &&
                           std::ranges::any_of(replies, [](const rpc::Message& reply) {
                               return reply.head["type"].str() == "ended";
                           });
        again ? runAll(type, jobs, environment, done) : done(failure, replies);
    });
}

void Workspaces::prepare(const Json::Array& requests, const runtime::Environment& userEnvironment,
                         const loop::Callback& meanwhile, const Answered& done) {
    Json::Array jobs = requests;
    for (std::size_t index = 0; index < jobs.size(); ++index) {
        const fs::path directory =
            index == 0 ? m_folder.path() : m_folder.path() / "repos" / std::to_string(index);
        makePrivateDirectory(directory);
        jobs[index].set("directory", directory.string()).set("settle_follows", true);
    }
    const auto aside = std::make_shared<Failure>();
    runAll("prepare", jobs, gitEnvironment(userEnvironment),
           [this, done, aside](Failure failure, Replies& replies) {
               failure = failure ? failure : *aside;
               m_all = Json::array();
               for (const rpc::Message& reply : replies) {
                   if (reply.head.has("workspace")) {
                       m_all.push(reply.head["workspace"]);
                   }
               }
               try {
                   m_folder.save(workspacesFile, m_all);
               } catch (const Error& error) {
                   failure = failure.value_or(error);
               }
               done(failure, replies);
           });
    m_git.postponeRefill();
    try {
        if (aside.use_count() > 1) { // Else no worker could start, and `done` has been called.
            meanwhile();
        }
    } catch (const Error& error) {
        *aside = error;
    }
}

rpc::Message Workspaces::adoptBare(const fs::path& root) {
    m_all = Json::array({Json::object(
        {{"bare", true}, {"mode", "in_place"}, {"root", root.string()}, {"repo", root.string()}})});
    m_folder.save(workspacesFile, m_all);
    return {Json::object({{"workspace", m_all.items().front()}})};
}

const Json::Array& Workspaces::all() {
    if (m_all.isNull()) {
        m_all = m_folder.load(workspacesFile);
    }
    return m_all.items();
}

std::string Workspaces::baseTree() {
    std::vector<std::string> parts;
    for (const Json& workspace : all()) {
        if (workspace["store"].str().empty()) {
            return {};
        }
        parts.push_back(workspace["base_tree"].str());
    }
    return join(parts, "+");
}

void Workspaces::compareLocal(const std::string& tree, const std::string& only, const Compared& done) {
    const auto membersFor = [&](std::size_t index) {
        const bool prefixed = only.empty() && all().size() > 1;
        Json members = Json::object({{"prefix", prefixed ? nameOf(index) + "/" : ""}});
        if (!tree.empty()) {
            members.set("tree", treePart(tree, index));
        }
        return members;
    };
    each("diff", membersFor, {}, [this, only, done](const Failure& failure, Replies& replies) {
        Diff diff{.tree = joinedTree(replies)};
        for (std::size_t index = 0; !failure && index < replies.size(); ++index) {
            if (!only.empty() && only != nameOf(index)) {
                continue;
            }
            diff.patch += replies[index].body;
            for (const Json& file : replies[index].head["files"].items()) {
                diff.files.push(file);
            }
            for (const Json& warning : replies[index].head["warnings"].items()) {
                diff.warnings.push(warning);
            }
        }
        done(failure, diff);
    });
}

void Workspaces::snapshotLocal(const std::function<void(const Failure&, const Snapshot&)>& done,
                               const std::string& since) {
    each(
        "checkpoint",
        [&since](std::size_t index) {
            return Json::object({{"since", treePart(since, index)}});
        },
        {},
        [done](const Failure& failure, Replies& replies) {
            Snapshot snapshot{.tree = failure ? "" : joinedTree(replies)};
            for (const rpc::Message& reply : replies) {
                for (const Json& omission : reply.head["warnings"].items()) {
                    snapshot.omissions.push(omission);
                    snapshot.otherWork.push_back(omission.str());
                }
                for (const Json& path : reply.head["touched"].items()) {
                    snapshot.touched.push(path);
                }
                snapshot.changedFiles += reply.head["changed_files"].integer();
                std::ranges::move(reply.head["other_work"].toStrings(),
                                  std::back_inserter(snapshot.otherWork));
            }
            done(failure, snapshot);
        });
}

void Workspaces::restoreLocal(const std::string& tree, const Answered& done) {
    each(
        "restore",
        [&tree](std::size_t index) {
            return Json::object({{"tree", treePart(tree, index)}});
        },
        {}, done);
}

void Workspaces::remove(bool keepStores, const Outcome& done) {
    if (std::error_code ignored; !fs::exists(m_folder.path(), ignored)) {
        done(std::nullopt);
        return;
    }
    const Json job = Json::object({{"directory", m_folder.path().string()},
                                   {"workspaces", isBare() ? Json::Array() : all()},
                                   {"keep_store", keepStores}});
    runAll("remove", {job}, {}, [done](const Failure& failure, Replies&) { done(failure); });
}

} // namespace nodgate::server
