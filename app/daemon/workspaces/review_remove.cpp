// Giving up a run, without losing work.

#include "app/daemon/remote/salvage.h"
#include "app/daemon/workspaces/review.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::server {
namespace {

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
    if (run.workspaces().inPlace() && wasRewound(run)) {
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
