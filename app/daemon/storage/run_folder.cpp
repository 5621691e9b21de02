#include "app/daemon/storage/run_folder.h"

#include "core/rpc/message.h"

namespace nodgate::server {
namespace {

constexpr int runFileVersion = 1;

} // namespace

void RunFolder::save(const char* name, const Json& content) const {
    writeFileAtomically(m_path / name,
                        Json::object({{"version", runFileVersion}, {"content", content}}).dump());
}

Json RunFolder::load(const char* name) const {
    if (!fs::exists(m_path / name)) {
        return {};
    }
    const Json file = Json::parse(readFile(m_path / name, rpc::maxHeadBytes));
    if (file["version"].integer() != runFileVersion) {
        throw refused((m_path / name).string() + " was written by a newer nodgate", "Upgrade nodgate.");
    }
    return file["content"];
}

} // namespace nodgate::server
