#include "app/daemon/remote/salvage.h"

#include "app/daemon/remote/far_link.h"
#include "app/daemon/run/run.h"
#include "core/base/clock.h"

namespace nodgate::server {
namespace {

/// One visit to a machine that has no run any more. It keeps itself until it has called back.
class Visit : public std::enable_shared_from_this<Visit> {
public:
    Visit(Lease lease, runtime::Environment environment, RunFolder folder)
        : m_lease(std::move(lease)), m_environment(std::move(environment)), m_folder(std::move(folder)) {}

    bool machineGone() const { return m_link && m_link->machineGone(); }

    void fetch(const Outcome& done) {
        begin(done);
        const auto changed = [this](bool up, const std::string& cause) {
            up ? m_mirror->pull([this](const Failure& failure) { fetched(failure); })
               : fetched(refused(cause));
        };
        // A workflow removes a node's empty outputs, and that must not hold up the rest.
        for (Mirrored& each : m_lease.work) {
            std::error_code ignored;
            each.comesBack = each.comesBack && fs::exists(each.local, ignored);
        }
        try {
            m_link.emplace(m_lease, m_environment, m_lease.work,
                           FarLink::Handlers{.message = [](const rpc::Message&) {},
                                             .changed = changed,
                                             .broken = [this](const Error& error) { fetched(error); }});
            m_mirror.emplace([this] { return m_link->openFiles(); }, m_lease.work);
        } catch (const Error& error) {
            end(error);
        }
    }

    void destroy(const Outcome& done) {
        begin(done);
        try {
            m_lease.work.clear();
            m_lease.save(m_folder);
            m_call.emplace(
                m_lease, m_environment, destroyRequest(),
                [this](const Failure& failure, int /*status*/, const std::string&) { end(failure); });
        } catch (const Error& error) {
            end(error);
        }
    }

    /// What the fetch left out.
    const std::vector<std::string>& warnings() const { return m_warnings; }

private:
    void begin(const Outcome& done) {
        m_done = [self = shared_from_this(), done](const Failure& failure) { done(failure); };
    }

    void fetched(const Failure& failure) {
        m_warnings = m_mirror ? m_mirror->warnings() : m_warnings;
        m_mirror.reset();
        m_link->leave([this, failure] { end(failure); });
    }

    void end(const Failure& failure) {
        loop::post([done = std::exchange(m_done, {}), failure] { done(failure); });
    }

    Lease m_lease;
    runtime::Environment m_environment;
    RunFolder m_folder;
    Outcome m_done;
    std::vector<std::string> m_warnings;
    std::optional<FarLink> m_link;
    std::optional<Mirror> m_mirror;
    std::optional<ProviderCall> m_call;
};

/// `loss` is empty unless the failure is for good.
void tellOfFetch(Run& run, const std::vector<std::string>& leftOut, const Failure& failure,
                 const std::string& loss) {
    Json told = Json::object({{"warnings", run.record()["warnings"]}});
    for (const std::string& warning : leftOut) {
        addWarning(told, run.journal().masker().mask(warning));
    }
    if (!failure || !loss.empty()) {
        addWarning(told, failure ? loss : "What was left far away has since been fetched.");
    }
    run.update(told);
}

} // namespace

std::string leftBehind(const Lease& lease, const std::string& run) {
    const std::string until =
        " until " + formatTime(lease.expiresMs) + ". `nodgate run --resume " + run + "`";
    return lease.work.empty() ? "Something of the run may stay on " + lease.target.text() + until +
                                    " or `nodgate rm` removes it."
                              : "The agent's last changes may be only on " + lease.target.text() +
                                    ", and stay there" + until + " or `nodgate rm` fetches them.";
}

std::string unfetchedWork(const Run& run) {
    const std::optional<Lease> lease = run.finished() ? Lease::load(run.folder()) : std::nullopt;
    return lease && !lease->work.empty() ? leftBehind(*lease, run.id()) : "";
}

std::string lostForGood(const Error& cause) {
    return "The agent's last changes may be lost. The cause: " + describe(cause);
}

ProviderCall::Request destroyRequest() {
    return {.words = {"destroy"}, .seconds = 120};
}

void salvage(Run& run, FarWork work, const runtime::Environment& environment, const std::string& by,
             const Salvaged& done) {
    const std::optional<Lease> lease = run.finished() ? Lease::load(run.folder()) : std::nullopt;
    if (!lease) {
        done(std::nullopt, {});
        return;
    }
    run.recallSecrets(environment);
    const auto visit = std::make_shared<Visit>(*lease, environment, run.folder());
    const auto destroy = [&run, visit, done](const std::string& loss) {
        visit->destroy([&run, done, loss](const Failure& failure) {
            if (failure) {
                loop::log("what run " + run.id() +
                          " left far away ends with its time to live: " + describe(*failure));
            }
            Lease::forget(run.folder());
            done(std::nullopt, loss);
        });
    };
    if (work == FarWork::GiveUp || lease->work.empty()) {
        destroy({});
        return;
    }
    const std::string target = lease->target.text();
    const auto loss = std::make_shared<std::string>();
    const auto fetch = [&run, visit, loss, expired = nowMs() > lease->expiresMs](const Outcome& after) {
        visit->fetch([&run, &visit = *visit, loss, expired, after](const Failure& failure) {
            if (failure && (expired || visit.machineGone())) {
                *loss = lostForGood(*failure);
                run.journal().add({.kind = "link", .summary = *loss, .by = "nodgate"});
            }
            tellOfFetch(run, visit.warnings(), failure, *loss);
            if (failure && loss->empty()) {
                after(failure);
                return;
            }
            run.checkpoints().take("fetched", true,
                                   [after](const Failure& unsaved, const Snapshot&) { after(unsaved); });
        });
    };
    run.amend({.kind = "link", .summary = "Fetching what the run left on " + target, .by = by}, fetch,
              [&run, target, loss, destroy, done](const Failure& failure) {
                  if (!failure) {
                      destroy(*loss);
                      return;
                  }
                  done(cannotStart("what run " + run.id() + " left on " + target +
                                       " cannot be fetched: " + failure->what(),
                                   "Try again once it can be reached. `nodgate run --fork " + run.id() +
                                       "` goes on from the files that are here, and `nodgate rm --force` "
                                       "gives up all."),
                       {});
              });
}

} // namespace nodgate::server
