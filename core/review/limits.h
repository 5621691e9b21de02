#pragma once

#include "core/workspace/limits.h"

namespace nodgate::review {

constexpr std::size_t maxCarriedCommits = 1000;
constexpr std::size_t maxCommitBytes = workspace::mebibyte;
/// All that one job unpacks from an agent's repository.
constexpr std::size_t maxUnpackedBytes = 1024 * workspace::mebibyte;
constexpr std::size_t maxAgentPacks = 1000;
constexpr std::size_t maxAgentBranches = 10'000;
/// How far back to look for a branch's commit before calling it work of its own.
constexpr std::size_t maxSearchedCommits = 10'000;
/// In one file.
constexpr std::size_t maxSecretFlags = 10;

} // namespace nodgate::review
