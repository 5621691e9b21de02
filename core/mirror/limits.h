#pragma once

#include <cstddef>
#include <cstdint>

namespace nodgate::mirror {

constexpr std::size_t maxDepth = 200;
constexpr std::size_t maxNameBytes = 255;
constexpr std::size_t maxPathBytes = 3072;
/// A file that is mirrored by itself waits in memory until all of it has come back.
constexpr std::uint64_t maxLoneFileBytes = std::uint64_t{64} << 20;

/// The sizes hold for each mirrored folder.
struct Limits {
    std::uint64_t names = 2'000'000;
    std::uint64_t pathBytes = std::uint64_t{256} << 20; ///< Of all its paths together.
    std::uint64_t fileBytes = std::uint64_t{8} << 30;
    std::uint64_t totalBytes = std::uint64_t{64} << 30;
    std::uint64_t spareBytes = std::uint64_t{256} << 20; ///< What a pull leaves free on the disk.
    int silenceMs = 60'000;
};

} // namespace nodgate::mirror
