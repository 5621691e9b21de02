#pragma once

#include "app/daemon/outcome.h"
#include "app/daemon/services.h"
#include "app/loop/loop.h"
#include "core/base/error.h"
#include "core/base/masker.h"
#include "core/trust/conduct.h"

namespace nodgate::server {

/// One run's way into the ledger. Receipts pass through here so that none can hold a secret.
class Journal {
public:
    using Done = receipts::Ledger::Done;

    /// What a part of the run may ask of the whole.
    struct Hooks {
        /// Sets members of the run's record, stores it and tells clients.
        std::function<void(const Json& members)> update;
        std::function<void(const std::string& by, const std::string& summary)> pause;
        /// Since the run first started.
        std::function<std::int64_t()> elapsedMs;
        std::function<void(const Json& tokens)> addTokens;
    };

    Journal(Services& services, std::string run, Hooks hooks)
        : m_services(services), m_run(std::move(run)), m_hooks(std::move(hooks)) {}

    const Hooks& hooks() const { return m_hooks; }
    void setMasker(Masker masker) {
        m_masker = std::move(masker);
        ++m_maskers;
    }
    /// How often it was set, for whoever keeps a copy.
    int maskers() const { return m_maskers; }

    const std::string& run() const { return m_run; }
    const Masker& masker() const { return m_masker; }

    /// What the receipts so far hold against the agent.
    trust::Conduct& conduct() { return m_conduct; }
    /// Reads that from the stored receipts, for a run that the last daemon left unsealed.
    void recount();

    void open(const Json& record, std::string policyText, Event first, Done done);
    void reopen(const Json& record, Event event, Done done);
    void changePolicy(std::string policyText, Event event, Done done);
    void add(Event event, Done done = {});
    void addUnhurried(Event event, Done done);
    void attach(Event event, std::string name, std::string content, Done done);
    void addChunk(store::Chunk chunk, Done done);
    void seal(const Json& record, std::string_view patch, const Json& detail, Done done);

private:
    Done announcing(Done done);

    Services& m_services;
    std::string m_run;
    Hooks m_hooks;
    Masker m_masker;
    int m_maskers = 0;
    trust::Conduct m_conduct;
    loop::Lifetime m_lifetime;
};

/// Gives `take` the line of each stored receipt of a run or a workflow, in order.
void forEachReceipt(store::Store& store, const std::string& id,
                    const std::function<void(const std::string&)>& take);

/// Says that `consequence` because the ledger gave `failure`.
Error unstorable(const std::string& consequence, const std::string& failure);

} // namespace nodgate::server
