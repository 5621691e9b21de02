#include "core/receipts/ledger.h"

#include "core/receipts/writer.h"

#include <algorithm>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <thread>

namespace nodgate::receipts {
namespace {

/// Signals are the owner's to handle. It also makes a file-size limit a failed write, not a crash.
void blockSignalsOnThisThread() {
    sigset_t all;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_BLOCK, &all, nullptr);
}

} // namespace

struct Ledger::State {
    State(const fs::path& database, const Keyring& keys, Deliver deliverer, std::chrono::milliseconds wait)
        : writer(database, keys), deliver(std::move(deliverer)), patience(wait), thread([this] { work(); }) {}

    void push(Job job) {
        {
            const std::lock_guard lock(mutex);
            queue.push_back(std::move(job));
        }
        wake.notify_one();
    }

    void work() {
        blockSignalsOnThisThread();
        for (std::deque<Job> backlog; refill(backlog);) {
            const auto due = std::chrono::steady_clock::now() + patience;
            report(writer.commitGroup(backlog, [&] { refillUntil(backlog, due); }));
        }
    }

    /// Waits for work. Returns false once the ledger is closing and has none.
    bool refill(std::deque<Job>& backlog) {
        std::unique_lock lock(mutex);
        wake.wait(lock, [&] { return closing || !queue.empty() || !backlog.empty(); });
        std::ranges::move(queue, std::back_inserter(backlog));
        queue.clear();
        return !backlog.empty();
    }

    /// Past `due` it adds nothing, so a steady trickle of unhurried work cannot put a commit off.
    void refillUntil(std::deque<Job>& backlog, std::chrono::steady_clock::time_point due) {
        std::unique_lock lock(mutex);
        if (std::chrono::steady_clock::now() < due) {
            wake.wait_until(lock, due, [&] { return closing || !queue.empty() || !backlog.empty(); });
            std::ranges::move(queue, std::back_inserter(backlog));
            queue.clear();
        }
    }

    void report(std::vector<Job> group) const {
        std::vector<std::function<void()>> calls;
        for (Job& job : group) {
            if (job.done) {
                calls.emplace_back([done = std::move(job.done), failure = std::move(job.failure),
                                    seq = job.seq] { done(failure, seq); });
            }
        }
        if (!calls.empty()) {
            deliver([all = std::move(calls)] {
                for (const auto& call : all) {
                    call();
                }
            });
        }
    }

    Writer writer;
    Deliver deliver;
    std::chrono::milliseconds patience;
    std::mutex mutex;
    std::condition_variable wake;
    std::vector<Job> queue;
    bool closing = false;
    std::thread thread; ///< Last, since it uses all the others.
};

Ledger::Ledger(const fs::path& database, const Keyring& keys, Deliver deliver,
               std::chrono::milliseconds patience)
    : m_state(std::make_unique<State>(database, keys, std::move(deliver), patience)) {}

Ledger::~Ledger() {
    {
        const std::lock_guard lock(m_state->mutex);
        m_state->closing = true;
    }
    m_state->wake.notify_one();
    m_state->thread.join();
}

void Ledger::open(const Json& record, std::string policyText, Event first, Done done) {
    m_state->push({.type = Job::Type::Open,
                   .run = record["id"].str(),
                   .done = std::move(done),
                   .event = std::move(first),
                   .record = record,
                   .file = std::move(policyText)});
}

void Ledger::append(const std::string& run, Event event, Done done) {
    m_state->push(
        {.type = Job::Type::Append, .run = run, .done = std::move(done), .event = std::move(event)});
}

void Ledger::appendUnhurried(const std::string& run, Event event, Done done) {
    m_state->push({.type = Job::Type::Append,
                   .run = run,
                   .done = std::move(done),
                   .event = std::move(event),
                   .unhurried = true});
}

void Ledger::attach(const std::string& run, Event event, std::string name, std::string content, Done done) {
    m_state->push({.type = Job::Type::Append,
                   .run = run,
                   .done = std::move(done),
                   .event = std::move(event),
                   .file = std::move(content),
                   .fileName = std::move(name)});
}

void Ledger::addChunk(const std::string& run, store::Chunk chunk, Done done) {
    m_state->push({.type = Job::Type::Chunk, .run = run, .done = std::move(done), .chunk = std::move(chunk)});
}

void Ledger::putRun(const Json& record, Done done) {
    m_state->push(
        {.type = Job::Type::Record, .run = record["id"].str(), .done = std::move(done), .record = record});
}

void Ledger::seal(const Json& record, std::string patch, Json detail, Done done) {
    m_state->push({.type = Job::Type::Seal,
                   .run = record["id"].str(),
                   .done = std::move(done),
                   .event = {.detail = std::move(detail)},
                   .record = record,
                   .file = std::move(patch)});
}

void Ledger::reopen(const Json& record, Event event, Done done) {
    m_state->push({.type = Job::Type::Reopen,
                   .run = record["id"].str(),
                   .done = std::move(done),
                   .event = std::move(event),
                   .record = record});
}

void Ledger::changePolicy(const std::string& run, std::string policyText, Event event, Done done) {
    m_state->push({.type = Job::Type::Policy,
                   .run = run,
                   .done = std::move(done),
                   .event = std::move(event),
                   .file = std::move(policyText)});
}

void Ledger::remove(const std::string& run, Done done) {
    m_state->push({.type = Job::Type::Remove, .run = run, .done = std::move(done)});
}

void Ledger::flush(Done done) {
    m_state->push({.type = Job::Type::Flush, .done = std::move(done)});
}

} // namespace nodgate::receipts
