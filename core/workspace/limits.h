#pragma once

#include <cstddef>
#include <string>

namespace nodgate::workspace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;

constexpr std::size_t maxFileBytes = 100 * mebibyte;
constexpr std::size_t maxPatchBytes = 256 * mebibyte;
constexpr std::size_t maxChangedFiles = 100'000;
/// Comparing takes memory for every line. A longer file goes into the patch in binary form.
constexpr std::size_t maxComparedLines = 2'000'000;
/// New content that one snapshot may add to the store.
constexpr std::size_t maxSnapshotBytes = 1024 * mebibyte;
/// One .gitignore or .gitattributes.
constexpr std::size_t maxRuleFileBytes = mebibyte;
constexpr std::size_t maxIndexBytes = 256 * mebibyte;
constexpr std::size_t maxWalkedNames = 2'000'000;
constexpr std::size_t maxFolderDepth = 200;
/// Leaves room within PATH_MAX for the folder that the patch is applied in.
constexpr std::size_t maxPathBytes = 3072;
/// Names in ignored folders that are searched for hidden, secret and copied files.
constexpr std::size_t maxSurveyedNames = 200'000;
/// Hidden files on disk that are read, to find their content in the history. Small ones always are.
constexpr std::size_t maxHiddenBytes = 256 * mebibyte;
constexpr std::size_t maxSecretFileBytes = mebibyte;
constexpr std::size_t maxExposedFiles = 100;

inline std::string inMebibytes(std::size_t bytes) {
    return std::to_string(bytes / mebibyte) + " MiB";
}

} // namespace nodgate::workspace
