#include "app/daemon/run/journal.h"

#include "core/supervisor/redact.h"

namespace nodgate::server {

void forEachReceipt(store::Store& store, const std::string& id,
                    const std::function<void(const std::string&)>& take) {
    constexpr int perRead = 1000;
    for (auto page = store.receipts(id, 0, perRead); !page.empty();
         page = store.receipts(id, page.back().seq, perRead)) {
        for (const store::StoredReceipt& receipt : page) {
            take(receipt.line);
        }
    }
}

Error unstorable(const std::string& consequence, const std::string& failure) {
    return refused(consequence + ", since no receipt can be stored: " + failure,
                   "Free some disk space and try again.");
}

Journal::Done Journal::announcing(Done done) {
    return m_lifetime.bind([this, done = std::move(done)](const std::string& failure, std::int64_t seq) {
        if (failure.empty()) {
            m_services.observer.receiptAdded(m_run, seq);
        } else {
            ++m_services.lostReceipts;
            m_services.lastLoss = failure;
            loop::log("run " + m_run + ": cannot store a receipt: " + failure);
        }
        if (done) {
            done(failure, seq);
        }
    });
}

void Journal::open(const Json& record, std::string policyText, Event first, Done done) {
    m_services.ledger.open(record, std::move(policyText), supervisor::redacted(std::move(first), m_masker),
                           announcing(std::move(done)));
}

void Journal::reopen(const Json& record, Event event, Done done) {
    m_services.ledger.reopen(record, supervisor::redacted(std::move(event), m_masker),
                             announcing(std::move(done)));
}

void Journal::changePolicy(std::string policyText, Event event, Done done) {
    m_services.ledger.changePolicy(m_run, std::move(policyText),
                                   supervisor::redacted(std::move(event), m_masker),
                                   announcing(std::move(done)));
}

void Journal::recount() {
    forEachReceipt(m_services.store, m_run, [this](const std::string& line) { m_conduct.noteReceipt(line); });
}

void Journal::add(Event event, Done done) {
    m_conduct.note(event);
    m_services.ledger.append(m_run, supervisor::redacted(std::move(event), m_masker),
                             announcing(std::move(done)));
}

void Journal::addUnhurried(Event event, Done done) {
    m_conduct.note(event);
    m_services.ledger.appendUnhurried(m_run, supervisor::redacted(std::move(event), m_masker),
                                      announcing(std::move(done)));
}

void Journal::attach(Event event, std::string name, std::string content, Done done) {
    m_services.ledger.attach(m_run, supervisor::redacted(std::move(event), m_masker), std::move(name),
                             std::move(content), announcing(std::move(done)));
}

void Journal::addChunk(store::Chunk chunk, Done done) {
    m_services.ledger.addChunk(m_run, std::move(chunk), std::move(done));
}

void Journal::seal(const Json& record, std::string_view patch, const Json& detail, Done done) {
    m_services.ledger.seal(record, m_masker.mask(patch), supervisor::redacted(detail, m_masker),
                           announcing(std::move(done)));
}

} // namespace nodgate::server
