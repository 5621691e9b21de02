// Reading what a run left: receipts, transcript and bundle.

#include "app/daemon/methods/methods.h"
#include "core/bundle/workflow_export.h"
#include "core/receipts/signers.h"

#include <algorithm>
#include <atomic>

namespace nodgate::server {
namespace {

constexpr std::size_t receiptPageBytes = std::size_t{16} << 20;
constexpr std::size_t pageBytes = std::size_t{1} << 20;

/// `sinceMs` counts from the run's first start.
void sendOutput(const Call& call, store::Store& store, Run& run, std::int64_t cursor, std::int64_t sinceMs,
                bool follow) {
    std::string bytes;
    while (bytes.empty()) {
        const std::vector<store::Chunk> chunks = store.chunks(run.id(), cursor, pageBytes);
        if (chunks.empty()) {
            break;
        }
        for (const store::Chunk& chunk : chunks) {
            bytes +=
                chunk.kind == 'o' && chunk.ms >= sinceMs ? std::string_view(chunk.data) : std::string_view();
        }
        cursor = chunks.back().id;
    }
    if (bytes.empty() && follow && !run.finished()) {
        run.whenMoreOutput([call, &store, &run, cursor, sinceMs] {
            call.attempt([&] { sendOutput(call, store, run, cursor, sinceMs, true); });
        });
        return;
    }
    call.reply(Json::object({{"cursor", cursor}, {"ended", bytes.empty() && run.finished()}}), bytes);
}

/// The bytes that each export under way has packed, by its path.
std::map<std::string, std::shared_ptr<std::atomic<std::size_t>>> exportsUnderWay;

void reportExport(const Invocation& in) {
    const auto found = exportsUnderWay.find(in.params["path"].str());
    in.call.reply(Json::object({{"bytes", found != exportsUnderWay.end() ? found->second->load() : 0}}));
}

using Packing =
    std::function<bundle::Exported(store::Store&, const receipts::SigningKey&, const bundle::Progress&)>;

/// Compressing a large run takes seconds, which other runs must not wait for. It ends, and leaves
/// no file, where its client goes.
void writeBundle(const Call& call, Supervisor& supervisor, const std::string& id, const fs::path& out,
                 const Packing& pack) {
    const receipts::SigningKey key = supervisor.services().keyOfChain(id);
    const std::string state =
        receipts::Signers(supervisor.services().keys.listing()).ownState(key.publicText());
    const auto packed = exportsUnderWay[out] = std::make_shared<std::atomic<std::size_t>>();
    const auto write = [call = call.holding({}), packed, key, pack,
                        database = supervisor.services().paths.database()] {
        store::Store store(database);
        return pack(store, key, [&](std::size_t bytes) {
            *packed += bytes;
            if (call.abandoned()) {
                throw refused("the export was cancelled");
            }
        });
    };
    workAside(write, [call, out, state, signer = key.publicText()](const Failure& failure,
                                                                   const bundle::Exported& exported) {
        exportsUnderWay.erase(out);
        call.finish(failure, Json::object({{"path", out.string()},
                                           {"sealed", exported.sealed},
                                           {"receipts", exported.receipts},
                                           {"signer", signer},
                                           {"signer_state", state},
                                           {"runs", Json::strings(exported.runs)}}));
    });
}

fs::path bundlePath(const Invocation& in) {
    fs::path out = in.params["path"].str();
    if (!out.is_absolute()) {
        throw badInput("the bundle's path must be absolute");
    }
    const fs::path state = fs::weakly_canonical(in.supervisor.services().paths.data);
    if (isWithin(fs::weakly_canonical(out), state) && out.extension() != ".zip") {
        throw badInput(out.string() + " lies among nodgate's own files", "Choose a name that ends in .zip.");
    }
    return out;
}

void exportRun(const Invocation& in) {
    in.inTurn([&supervisor = in.supervisor, out = bundlePath(in)](Run& run, const Call& call) {
        const auto write = [call, &supervisor, &run, out](const Diff& diff) {
            Json record = run.record();
            if (!diff.stale.empty()) {
                addWarning(record, diff.stale);
            }
            writeBundle(call, supervisor, run.id(), out,
                        [record, patch = diff.patch, out](auto& store, auto& key, auto& progress) {
                            return bundle::exportBundle(store, key, record, patch, out, progress);
                        });
        };
        if (run.record()["sealed"].boolean()) {
            write({});
            return;
        }
        run.diff({}, [call, write](const Failure& failure, const Diff& diff) {
            failure ? call.fail(*failure) : write(diff);
        });
    });
}

void exportWorkflow(const Invocation& in) {
    Workflow& found = in.supervisor.workflows().find(in.params["workflow"].str());
    found.turns().take([&supervisor = in.supervisor, &found, out = bundlePath(in),
                        call = in.call](const loop::Turns::Turn& turn) {
        call.attempt([&] {
            const bundle::WorkflowEvidence evidence{
                found.record(), supervisor.services().store.lastReceipt(found.id()),
                [artifacts = found.artifacts()](const Json& wanted) {
                    return artifacts.read(workflow::Artifact::fromJson(wanted));
                }};
            writeBundle(call.holding(turn), supervisor, found.id(), out,
                        [evidence, out](auto& store, auto& key, auto& progress) {
                            return bundle::exportWorkflow(store, key, evidence, out, progress);
                        });
        });
    });
}

} // namespace

void listReceipts(const Invocation& in, const std::string& id) {
    const auto limit = static_cast<int>(std::clamp<std::int64_t>(in.params["limit"].integer(1000), 1, 5000));
    Json list = Json::array();
    std::size_t size = 0;
    for (const auto& receipt :
         in.supervisor.services().store.receipts(id, in.params["after"].integer(), limit)) {
        size += receipt.line.size();
        if (size > receiptPageBytes) {
            break;
        }
        list.push(Json::parse(receipt.line));
    }
    in.call.reply(Json::object({{"receipts", list}}));
}

MethodTable evidenceMethods() {
    using In = const Invocation&;
    return {
        {"run.receipts", [](In in) { listReceipts(in, in.run().id()); }},
        {"run.output",
         [](In in) {
             sendOutput(in.call, in.supervisor.services().store, in.run(), in.params["after"].integer(),
                        in.params["since_ms"].integer(), in.params["follow"].boolean());
         }},
        {"run.export", exportRun},
        {"workflow.export", exportWorkflow},
        {"export.progress", reportExport},
    };
}

} // namespace nodgate::server
