#pragma once

#include "app/loop/loop.h"
#include "core/base/error.h"

#include <optional>
#include <type_traits>

namespace nodgate::server {

using Failure = std::optional<Error>;
/// Gets the failure where the step did not happen.
using Outcome = std::function<void(const Failure&)>;

/// The same cause and remedy, as what keeps an agent from starting.
inline Error asCannotStart(const std::exception& cause) {
    return cannotStart(cause.what(), asError(cause).remedy());
}

inline Error stoppedEarly() {
    return cannotStart("the run was stopped before its agent started");
}

/// Runs `work` on another thread, and then `done(failure, result)` on the loop's. Where `work` throws, the
/// result is an empty one. What `done` holds is let go on the loop's thread too.
template <typename Work, typename Done>
void workAside(Work work, Done done) {
    struct Errand {
        Done done;
        Failure failure;
        std::invoke_result_t<Work&> result{};
    };
    auto shared = std::make_shared<Errand>(Errand{std::move(done)});
    loop::inBackground([work = std::move(work), errand = std::move(shared)]() mutable -> loop::Callback {
        try {
            errand->result = work();
        } catch (const std::exception& error) {
            errand->failure = asError(error);
        }
        return [errand = std::move(errand)] { errand->done(errand->failure, errand->result); };
    });
}

} // namespace nodgate::server
