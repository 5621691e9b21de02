#pragma once

#include "app/daemon/services.h"
#include "app/loop/loop.h"
#include "core/base/masker.h"

namespace nodgate::server {

/// One run's way into the ledger. Receipts pass through here so that none can hold a secret.
class Journal {
public:
    using Done = receipts::Ledger::Done;

    Journal(Services& services, std::string run, Masker masker)
        : m_services(services), m_run(std::move(run)), m_masker(std::move(masker)) {}

    const std::string& run() const { return m_run; }
    const Masker& masker() const { return m_masker; }

    void open(const Json& record, std::string policyText, Event first, Done done);
    void add(Event event, Done done = {});
    void addChunk(store::Chunk chunk, Done done);
    void seal(const Json& record, std::string_view patch, const Json& detail, Done done);

private:
    Done announcing(Done done);

    Services& m_services;
    std::string m_run;
    Masker m_masker;
    loop::Lifetime m_lifetime;
};

} // namespace nodgate::server
