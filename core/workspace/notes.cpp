#include "core/workspace/notes.h"

#include "core/base/text.h"

namespace nodgate::workspace {

std::string namePaths(const std::vector<std::string>& paths) {
    std::vector<std::string> shown;
    for (std::size_t i = 0; i < paths.size() && i < 3; ++i) {
        shown.push_back(elided(revealed(paths[i]), 120));
    }
    const std::size_t more = paths.size() - shown.size();
    return join(shown, ", ") + (more > 0 ? " and " + std::to_string(more) + " more" : "");
}

std::vector<std::string> LeftOut::warnings() const {
    std::vector<std::string> sentences;
    sentences.reserve(m_paths.size());
    for (const auto& [reason, paths] : m_paths) {
        sentences.push_back("Left out of the diff because " + reason + ": " + namePaths(paths) + '.');
    }
    return sentences;
}

} // namespace nodgate::workspace
