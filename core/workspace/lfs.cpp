#include "core/workspace/lfs.h"

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/workspace/source.h"

namespace nodgate::workspace {
namespace {

constexpr const char* lfsListName = "lfs-pointers";

} // namespace

std::optional<LfsPointer> LfsPointer::parse(std::string_view blob) {
    constexpr std::size_t maxPointerBytes = 1024;
    constexpr std::string_view digestKey = "oid sha256:";
    constexpr std::string_view sizeKey = "size ";
    if (blob.size() > maxPointerBytes || !blob.starts_with("version https://git-lfs.github.com/spec/v1\n")) {
        return std::nullopt;
    }
    LfsPointer pointer{std::string(blob)};
    for (const std::string& line : split(blob, '\n')) {
        if (line.starts_with(digestKey)) {
            pointer.digest = line.substr(digestKey.size());
        } else if (line.starts_with(sizeKey)) {
            pointer.size = static_cast<std::size_t>(parseInteger(line.substr(sizeKey.size())).value_or(0));
        }
    }
    return pointer.digest.empty() || pointer.size == 0 ? std::nullopt : std::optional(pointer);
}

bool LfsPointer::names(std::string_view content) const {
    return content.size() == size && sha256Hex(content) == digest;
}

void LfsFiles::save(const Store& store, const std::vector<std::string>& pointers) {
    writeFile(store.path() / lfsListName, join(pointers, std::string(1, '\0')));
}

LfsFiles::LfsFiles(const Store& store) {
    for (const std::string& text : split(readOptionalFile(store.path() / lfsListName), '\0')) {
        if (const std::optional<LfsPointer> pointer = LfsPointer::parse(text)) {
            m_bySize.emplace(pointer->size, *pointer);
        }
    }
}

std::optional<std::string> LfsFiles::pointerFor(std::string_view content) const {
    auto [candidate, end] = m_bySize.equal_range(content.size());
    const std::string digest = candidate != end ? sha256Hex(content) : "";
    for (; candidate != end; ++candidate) {
        if (candidate->second.digest == digest) {
            return candidate->second.text;
        }
    }
    return std::nullopt;
}

} // namespace nodgate::workspace
