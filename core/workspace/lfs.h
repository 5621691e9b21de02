#pragma once

#include "core/workspace/store.h"

#include <map>
#include <optional>

namespace nodgate::workspace {

/// The blob that stands in git for a file in Git LFS.
struct LfsPointer {
    std::string text;
    std::string digest;
    std::size_t size = 0;

    static std::optional<LfsPointer> parse(std::string_view blob);
    bool names(std::string_view content) const;
};

/// The pointers whose content a workspace was given. A snapshot stores the pointer for a file with
/// that content, as LFS's own filter would.
class LfsFiles {
public:
    static void save(const Store& store, const std::vector<std::string>& pointers);
    explicit LfsFiles(const Store& store);

    bool empty() const { return m_bySize.empty(); }
    std::optional<std::string> pointerFor(std::string_view content) const;

private:
    std::multimap<std::size_t, LfsPointer> m_bySize;
};

} // namespace nodgate::workspace
