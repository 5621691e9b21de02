// Going back to a checkpoint, and giving up a run, each without losing work.

#include "app/daemon/storage/salvage.h"
#include "app/daemon/workspaces/review.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::server {
namespace {

constexpr const char* rewoundReason = "rewound to ";

/// Saves the present state first, so that a rewind can itself be rewound.
void restoreCheckpoint(Run& run, const Json& target, Json& result, const Outcome& done) {
    run.checkpoints().take(
        "before rewind", true, [&run, target, &result, done](const Failure& unsaved, const Snapshot&) {
            if (unsaved) {
                done(unsaved);
                return;
            }
            result.set("undo", run.checkpoints().last()["id"]);
            run.workspaces().restore(
                target["tree"].str(),
                [&run, target, &result, done](const Failure& failure, const Workspaces::Replies& replies) {
                    for (const rpc::Message& reply : replies) {
                        for (const Json& warning : reply.head["warnings"].items()) {
                            addWarning(result, warning.str());
                        }
                    }
                    run.checkpoints().take(rewoundReason + target["id"].str(), true,
                                           [&run, failure, done](const Failure& unrecorded, const Snapshot&) {
                                               try {
                                                   noteReviewed(run, {});
                                               } catch (const Error& error) {
                                                   loop::log(describe(error));
                                               }
                                               done(failure ? failure : unrecorded);
                                           });
                });
        });
}

Failure unlandedWork(Run& run, const Snapshot& now) {
    std::vector<std::string> lost = now.otherWork;
    if (!isLanded(run.record(), now.tree) && now.tree != run.workspaces().baseTree()) {
        lost.insert(lost.begin(), "Its changes are on no branch.");
    }
    if (lost.empty()) {
        return std::nullopt;
    }
    return refused("run " + run.id() + " has unlanded work, so it was kept. " + join(lost, " "),
                   "`nodgate land " + run.id() + "` keeps its changes; --force gives them up.");
}

} // namespace

bool isLanded(const Json& record, const std::string& tree) {
    return std::ranges::any_of(record["landed"].items(), [&tree](const Json& landing) {
        return landing["tree"].str() == tree && !landing["partial"].boolean();
    });
}

void findUnlanded(Run& run, const Outcome& done) {
    const auto decide = [&run, done](const Failure& failure, const Snapshot& now) {
        done(failure ? refused("cannot tell whether the run holds unlanded work: " + describe(*failure),
                               "--force removes it all the same.")
                     : unlandedWork(run, now));
    };
    const Json checkpoints = run.checkpoints().list();
    const bool rewound = std::ranges::any_of(checkpoints.items(), [](const Json& checkpoint) {
        return checkpoint["reason"].str().starts_with(rewoundReason);
    });
    if (run.workspaces().inPlace() && rewound) {
        done(refused("run " + run.id() +
                         " was kept: its checkpoints hold what a rewind took out of your checkout",
                     "--force gives that up."));
    } else if (run.workspaces().inPlace()) {
        done(std::nullopt); // Its work is in the user's own checkout.
    } else if (run.record()["files_removed"].boolean()) {
        decide(std::nullopt, {.tree = run.checkpoints().lastTree()});
    } else {
        run.workspaces().snapshot(decide);
    }
}

void rewind(Run& run, const std::string& checkpoint, const std::string& by,
            const std::function<void(const Failure&, const Json&)>& done) {
    run.requireFiles();
    const Json target = run.checkpoints().find(checkpoint);
    // The agent must not write between the last look at its files and their replacement.
    run.setFrozen(true);
    const auto result = std::make_shared<Json>();
    if (run.workspaces().inPlace()) {
        addWarning(*result,
                   "The run works in your own checkout, so your edits since that checkpoint went back too.");
    }
    const auto after = [&run, result, done](const Failure& failure) {
        run.setFrozen(false);
        done(failure, *result);
    };
    try {
        run.amend(
            {.kind = "rewind",
             .summary = "Rewind to checkpoint " + checkpoint,
             .by = by,
             .detail = Json::object({{"checkpoint", checkpoint}, {"tree", target["tree"]}})},
            [&run, target, result](const Outcome& restored) {
                restoreCheckpoint(run, target, *result, restored);
            },
            after);
    } catch (const Error& error) {
        after(error);
    }
}

void removeEnded(Run& run, bool force, const runtime::Environment& environment, const std::string& by,
                 const Outcome& done) {
    salvage(run, force ? FarWork::GiveUp : FarWork::Fetch, environment, by,
            [&run, force, done](const Failure& failure, const std::string& /*loss*/) {
                if (failure) {
                    done(refused(failure->what(), failure->remedy()));
                    return;
                }
                const Outcome remove = [&run, done](const Failure& work) {
                    work ? done(work) : run.remove(done);
                };
                force ? remove(std::nullopt) : findUnlanded(run, remove);
            });
}

} // namespace nodgate::server
