#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

// What writer and verifier agree on. docs/evidence.md is the specification.
namespace nodgate::bundle {

constexpr const char* formatName = "nodgate-bundle";
constexpr std::int64_t formatVersion = 1;

constexpr const char* manifestName = "manifest.json";
constexpr const char* receiptsName = "receipts.jsonl";
constexpr const char* transcriptName = "transcript.cast";
constexpr const char* reportName = "report.html";
constexpr const char* policyFolder = "policy/";
constexpr const char* screenshotFolder = "screenshots/";

inline std::string screenshotName(const std::string& digest, bool jpeg) {
    return screenshotFolder + digest + (jpeg ? ".jpg" : ".png");
}

// docs/workflow-bundles.md adds these.
constexpr const char* workflowFormatName = "nodgate-workflow-bundle";
constexpr const char* workflowName = "workflow.yaml";
constexpr const char* artifactFolder = "artifacts/";
constexpr const char* runFolder = "runs/";

inline std::string runBundleName(const std::string& run) {
    return runFolder + run + ".zip";
}

constexpr std::uint64_t maxEntries = 4096;
constexpr std::uint64_t maxManifestBytes = std::uint64_t{8} << 20;
constexpr std::uint64_t maxUnpackedBytes = std::uint64_t{8} << 30;

/// Takes a file's content a piece at a time.
using Sink = std::function<void(std::string_view)>;

} // namespace nodgate::bundle
