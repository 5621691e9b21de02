#include "core/bundle/workflow_export.h"

#include "core/base/error.h"
#include "core/bundle/packer.h"
#include "core/bundle/workflow_report.h"

#include <fcntl.h>
#include <unistd.h>

namespace nodgate::bundle {
namespace {

/// What a workflow's receipts refer to.
struct References {
    std::map<std::string, Json> artifacts; ///< By digest.
    std::map<std::string, Json> attempts;  ///< The detail of each `node.end`, by its run.

    void add(const Json& receipt) {
        const Json& detail = receipt["detail"];
        const std::string& kind = receipt["kind"].str();
        if (kind != "node.start" && kind != "node.end") {
            return;
        }
        for (const Json& artifact : detail[kind == "node.start" ? "inputs" : "outputs"].items()) {
            artifacts.emplace(artifact["sha256"].str(), artifact);
        }
        if (kind == "node.end" && !detail["run"].str().empty()) {
            attempts.emplace(detail["run"].str(), detail);
        }
    }
};

/// The run's bundle is made beside the workflow's, and loses its name before it is copied in.
void packNested(store::Store& store, const receipts::SigningKey& key, const Json& record, const fs::path& out,
                const Progress& progress, Packer& packer) {
    const fs::path part = out.parent_path() / (".nodgate-" + randomHex(8) + ".part");
    exportBundle(store, key, record, {}, part, progress);
    const Fd file(::open(part.c_str(), O_RDONLY | O_CLOEXEC));
    ::unlink(part.c_str());
    packer.addStream(runBundleName(record["id"].str()), [&](const Sink& sink) {
        std::string piece(std::size_t{256} << 10, '\0');
        for (ssize_t count = 0;
             (count = TEMP_FAILURE_RETRY(::read(file.get(), piece.data(), piece.size()))) != 0;) {
            if (count < 0) {
                throw systemError("cannot read " + part.string());
            }
            sink({piece.data(), static_cast<std::size_t>(count)});
        }
    });
}

} // namespace

Exported exportWorkflow(store::Store& store, const receipts::SigningKey& key,
                        const WorkflowEvidence& workflow, const fs::path& out, const Progress& progress) {
    const std::string& id = workflow.record["id"].str();
    const receipts::Head head = headToExport(workflow.last, key, "workflow " + id);
    ZipWriter zip(out);
    Packer packer(zip, key, progress);
    WorkflowReport report;
    References references;
    std::vector<std::string> runs;
    packer.addReceipts(store, id, head, [&](const Json& receipt) {
        references.add(receipt);
        report.addReceipt(receipt);
    });
    packer.addFile(workflowName, store.file(id, receipts::policyName(head.policy)));
    for (const auto& [digest, artifact] : references.artifacts) {
        packer.addFile(artifactFolder + digest, workflow.read(artifact));
    }
    for (const auto& [run, attempt] : references.attempts) {
        if (const Json record = store.run(run); !record.isNull()) {
            packNested(store, key, record, out, progress, packer);
            report.addRun(record);
            runs.push_back(run);
        } else if (attempt["state"].str() == "succeeded") {
            throw refused("run " + run + " of the node " + attempt["node"].str() +
                              " was removed, so no bundle can prove the workflow",
                          "Export the other runs one by one, or run the workflow again.");
        }
    }
    packer.addFile(reportName, report.html(workflow.record, key.publicText()));
    packer.addManifest(workflowFormatName, "workflow", workflow.record, head);
    zip.commit();
    return {head.sealed, head.seq, runs};
}

} // namespace nodgate::bundle
