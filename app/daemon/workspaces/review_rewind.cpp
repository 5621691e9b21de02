// Going back to a checkpoint, without losing work.

#include "app/daemon/workspaces/review.h"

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

} // namespace

bool wasRewound(Run& run) {
    const Json checkpoints = run.checkpoints().list();
    return std::ranges::any_of(checkpoints.items(), [](const Json& checkpoint) {
        return checkpoint["reason"].str().starts_with(rewoundReason);
    });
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

} // namespace nodgate::server
