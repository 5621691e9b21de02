#include "app/daemon/changes.h"

namespace nodgate::server {
namespace {

constexpr int runFileVersion = 1;

} // namespace

void Changes::save(const char* name, const Json& content) const {
    writeFileAtomically(m_directory / name,
                        Json::object({{"version", runFileVersion}, {"content", content}}).dump());
}

Json Changes::load(const char* name) const {
    const Json file = Json::parse(readFile(m_directory / name, rpc::maxHeadBytes));
    if (file["version"].integer() != runFileVersion) {
        throw refused((m_directory / name).string() + " was written by a newer nodgate", "Upgrade nodgate.");
    }
    return file["content"];
}

void Changes::start(std::string_view type, Json members, const runtime::Environment& environment,
                    const Job::Done& done) {
    const auto slot = m_jobs.emplace(m_jobs.end());
    const auto finish = [this, slot, done](const std::optional<Error>& failure, rpc::Message& reply) {
        m_jobs.erase(slot);
        done(failure, reply);
    };
    try {
        slot->emplace("nodgate-git", environment, type, std::move(members), finish);
    } catch (const Error& error) {
        rpc::Message none;
        finish(error, none);
    }
}

void Changes::prepare(Json request, const runtime::Environment& userEnvironment, const Prepared& done) {
    request.set("directory", m_directory.string());
    start("prepare", std::move(request), loop::only(userEnvironment, {"HOME", "XDG_CONFIG_HOME"}),
          [this, done](std::optional<Error> failure, const rpc::Message& reply) {
              try {
                  if (!failure) {
                      m_workspace = reply.head["workspace"];
                      save("workspace.json", m_workspace);
                  }
              } catch (const Error& error) {
                  failure = error;
              }
              done(failure);
          });
}

const Json& Changes::workspace() {
    if (m_workspace.isNull()) {
        m_workspace = load("workspace.json");
    }
    return m_workspace;
}

void Changes::compare(const Compared& done) {
    Json request;
    try {
        request.set("workspace", workspace());
    } catch (const Error& error) {
        done(error, {});
        return;
    }
    start("diff", std::move(request), {}, [done](const std::optional<Error>& failure, rpc::Message& reply) {
        done(failure,
             failure ? Diff() : Diff{reply.head["files"], std::move(reply.body), reply.head["warnings"]});
    });
}

void Changes::keepFileList(const Json& files) const {
    if (!files.items().empty()) {
        save("files.json", files);
    }
}

Json Changes::keptFileList() const {
    return fs::exists(m_directory / "files.json") ? load("files.json") : Json::array();
}

} // namespace nodgate::server
