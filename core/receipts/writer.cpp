#include "core/receipts/writer.h"

#include "core/base/error.h"

#include <algorithm>

namespace nodgate::receipts {
namespace {

// A group is bounded so that its first receipt does not wait long for its last.
constexpr std::size_t maxGroupJobs = 512;
constexpr std::size_t maxGroupBytes = std::size_t{4} << 20;
constexpr std::size_t patchSliceBytes = std::size_t{256} << 10;

} // namespace

std::vector<Job> Writer::commitGroup(std::deque<Job>& backlog, const std::function<void()>& awaitMore) {
    std::vector<Job> group;
    addToGroup(backlog, group);
    if (group.empty()) {
        return group;
    }
    try {
        m_store.transaction([&] {
            for (std::size_t index = 0; index < group.size(); ++index) {
                apply(group[index]);
                if (index + 1 == group.size() && std::ranges::all_of(group, &Job::unhurried)) {
                    awaitMore();
                    addToGroup(backlog, group);
                }
            }
        });
    } catch (const std::exception& exception) {
        rollBack();
        for (Job& job : group) {
            job.failure = describe(exception);
            job.seq = 0;
        }
    }
    m_committedHeads.clear();
    for (const Job& job : group) {
        settle(job);
    }
    return group;
}

void Writer::addToGroup(std::deque<Job>& backlog, std::vector<Job>& group) {
    std::vector<Job> held;
    std::set<std::string> heldRuns;
    group.reserve(std::min(group.size() + backlog.size(), maxGroupJobs));
    for (std::size_t bytes = 0; !backlog.empty() && group.size() < maxGroupJobs && bytes < maxGroupBytes;
         backlog.pop_front()) {
        Job& job = backlog.front();
        bool waits = job.type == Job::Type::Flush ? !held.empty() : heldRuns.contains(job.run);
        if (!waits && job.type == Job::Type::Seal) {
            // A seal describes what is on disk, so its run's earlier work is committed first.
            waits = std::ranges::count(group, job.run, &Job::run) > 0 || measureSlice(job);
        }
        bytes += waits ? 0 : job.file.size() + job.chunk.data.size();
        if (waits) {
            heldRuns.insert(job.run);
        }
        (waits ? held : group).push_back(std::move(job));
    }
    backlog.insert(backlog.begin(), std::move_iterator(held.begin()), std::move_iterator(held.end()));
}

/// Returns whether more may be left.
bool Writer::measureSlice(Job& seal) {
    if (!seal.digests) {
        seal.digests = std::make_unique<SealDigests>();
        if (auto running = m_casts.extract(seal.run); running && running.mapped().digest.bytes() > 0) {
            std::string last;
            running.mapped().writer.end(last);
            seal.digests->transcript = std::move(running.mapped().digest);
            seal.digests->transcript.add(last);
        } else {
            seal.digests->cast.emplace(m_store, seal.run);
        }
    }
    SealDigests& digests = *seal.digests;
    try {
        if (std::string piece; digests.cast && digests.cast->next(piece)) {
            digests.transcript.add(piece);
            return true;
        }
    } catch (const std::exception& exception) {
        seal.failure = describe(exception);
        return false;
    }
    const auto measured = static_cast<std::size_t>(digests.patch.bytes());
    digests.patch.add(std::string_view(seal.file).substr(measured, patchSliceBytes));
    return digests.patch.bytes() < std::ssize(seal.file);
}

void Writer::measureChunk(const Job& job) {
    const auto found = m_casts.find(job.run);
    if (found == m_casts.end()) {
        return;
    }
    RunningCast& cast = found->second;
    m_castPiece.clear();
    if (cast.digest.bytes() == 0) {
        if (job.chunk.kind != 'r') {
            m_casts.erase(found); // The header would need a size that has not come yet.
            return;
        }
        CastWriter::begin(m_castPiece, job.chunk.data);
    }
    cast.writer.add(m_castPiece, job.chunk);
    cast.digest.add(m_castPiece);
}

/// A bad job fails alone, before it has written anything. A failing store fails the group.
void Writer::apply(Job& job) {
    if (!job.failure.empty()) {
        return;
    }
    try {
        switch (job.type) {
        case Job::Type::Open:
            openChain(job);
            break;
        case Job::Type::Append:
            addReceipt(job, chainOf(job.run));
            if (!job.fileName.empty()) {
                m_store.putFile(job.run, job.fileName, job.file);
            }
            break;
        case Job::Type::Chunk:
            chainOf(job.run);
            m_store.addChunk(job.run, job.chunk);
            break;
        case Job::Type::Record:
            m_store.putRun(job.run, job.record);
            break;
        case Job::Type::Seal:
            sealChain(job, chainOf(job.run));
            break;
        case Job::Type::Reopen:
            reopenChain(job);
            break;
        case Job::Type::Policy:
            changePolicy(job, chainOf(job.run));
            break;
        case Job::Type::Remove:
            m_store.removeRun(job.run);
            break;
        case Job::Type::Flush:
            break;
        }
    } catch (const Error& error) {
        if (error.kind() != Error::Kind::BadInput) {
            throw;
        }
        job.failure = describe(error);
    }
}

void Writer::openChain(Job& job) {
    if (job.run.empty() || m_store.lastReceipt(job.run).seq != 0) {
        throw badInput("the run id \"" + job.run + "\" is empty or taken");
    }
    Chain& chain = m_chains[job.run] = {Head{taskDigest(job.record), sha256Hex(job.file)}};
    addReceipt(job, chain);
    m_store.putRun(job.run, job.record);
    m_store.putFile(job.run, policyName(chain.head.policy), job.file);
}

/// The gaps that the last seal admitted carry over to the next.
void Writer::reopenChain(Job& job) {
    const store::StoredReceipt last = m_store.lastReceipt(job.run);
    if (last.seq == 0 || !Head::after(last.line).sealed) {
        throw badInput("run " + job.run + " is not sealed");
    }
    const Json seal = Json::parse(last.line)["detail"];
    Chain& chain = m_chains[job.run] = {Head::after(last.line), seal["interrupted"].boolean(),
                                        seal["lost_receipts"].integer(), seal["lost_chunks"].integer()};
    job.event.kind = reopenKind;
    addReceipt(job, chain);
    m_store.putRun(job.run, job.record);
}

void Writer::changePolicy(Job& job, Chain& chain) {
    m_committedHeads.try_emplace(job.run, chain.head);
    Chain changed = chain;
    changed.head.policy = sha256Hex(job.file);
    addReceipt(job, changed);
    m_store.putFile(job.run, policyName(changed.head.policy), job.file);
    chain = changed;
}

void Writer::sealChain(Job& job, Chain& chain) {
    const bool complete = !chain.interrupted && chain.lostReceipts == 0 && chain.lostChunks == 0;
    job.event.kind = sealKind;
    job.event.by = "nodgate";
    job.event.summary = complete ? "Evidence sealed" : "Evidence sealed; parts of it may be missing";
    job.event.detail.set("receipts", chain.head.seq + 1)
        .set("transcript", job.digests->transcript.json())
        .set("patch", job.digests->patch.json())
        .set("interrupted", chain.interrupted)
        .set("lost_receipts", chain.lostReceipts)
        .set("lost_chunks", chain.lostChunks);
    addReceipt(job, chain);
    m_store.putRun(job.run, job.record);
    m_store.putFile(job.run, patchName, job.file);
}

void Writer::addReceipt(Job& job, Chain& chain) {
    if (job.event.kind == sealKind && job.type != Job::Type::Seal) {
        throw badInput("only sealing a run writes its seal");
    }
    m_committedHeads.try_emplace(job.run, chain.head);
    if (!chain.key) {
        chain.key = chain.head.seq == 0
                        ? m_keys.find(job.record["identity"]["user"].str()).value_or(m_keys.current())
                        : m_keys.keyOfReceipt(m_store.lastReceipt(job.run).line);
    }
    std::string line = nextReceipt(*chain.key, job.run, chain.head, job.event);
    job.seq = chain.head.seq;
    m_store.addReceipt(job.run, {job.seq, std::move(line)});
}

/// Throws unless the run is open.
Writer::Chain& Writer::chainOf(const std::string& run) {
    auto found = m_chains.find(run);
    if (found == m_chains.end()) {
        if (const store::StoredReceipt last = m_store.lastReceipt(run); last.seq != 0) {
            found = m_chains.emplace(run, Chain{Head::after(last.line), true}).first;
        }
    }
    if (found == m_chains.end() || found->second.head.seq == 0) {
        throw badInput("run " + run + " has no evidence to add to");
    }
    if (found->second.head.sealed) {
        throw badInput("run " + run + " is sealed");
    }
    return found->second;
}

void Writer::rollBack() {
    for (auto& [run, head] : m_committedHeads) {
        m_chains.at(run).head = std::move(head);
    }
}

/// Counts what a run has lost, for its seal, and forgets a chain that can take no more.
void Writer::settle(const Job& job) {
    if (!job.failure.empty() || job.type == Job::Type::Remove) {
        m_casts.erase(job.run);
    } else if (job.type == Job::Type::Open) {
        m_casts.insert_or_assign(job.run, RunningCast());
    } else if (job.type == Job::Type::Chunk) {
        measureChunk(job);
    }
    const auto found = m_chains.find(job.run);
    if (found == m_chains.end()) {
        return;
    }
    Chain& chain = found->second;
    if (chain.head.sealed || chain.head.seq == 0 || (job.type == Job::Type::Remove && job.failure.empty())) {
        m_chains.erase(found);
    } else if (!job.failure.empty()) {
        chain.lostReceipts += job.type == Job::Type::Append ? 1 : 0;
        chain.lostChunks += job.type == Job::Type::Chunk ? 1 : 0;
    }
}

} // namespace nodgate::receipts
