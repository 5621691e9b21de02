#include "app/daemon/remote/mirror.h"

#include "runtimes/process/memory_file.h"

#include <algorithm>

namespace nodgate::server {
namespace {

constexpr int mirrorMinutes = 60;

fs::path withoutLastSlash(const fs::path& path) {
    return path.has_filename() ? path : path.parent_path();
}

fs::path withoutSymlinks(const fs::path& path) {
    std::error_code failed;
    const fs::path real = fs::weakly_canonical(path, failed);
    return withoutLastSlash(failed ? path : real);
}

bool isMirroredWorkspace(const Mirrored& folder) {
    return folder.workspace;
}

} // namespace

Mirror::Mirror(std::function<Fd()> open, std::vector<Mirrored> folders) : m_open(std::move(open)) {
    for (Mirrored& folder : folders) {
        // Now, before the far machine has had a say in any of them.
        folder.local = withoutSymlinks(folder.local);
        folder.far = withoutLastSlash(folder.far.lexically_normal());
        m_folders.push_back({std::move(folder)});
    }
}

void Mirror::push(Outcome done, std::vector<fs::path> onlyLocal) {
    std::ranges::transform(onlyLocal, onlyLocal.begin(), withoutSymlinks);
    const auto covers = [only = std::move(onlyLocal)](const Mirrored& folder) {
        return only.empty() || std::ranges::any_of(only, [&folder](const fs::path& path) {
                   return isWithin(path, folder.local) || isWithin(folder.local, path);
               });
    };
    enqueue({"push", covers, std::move(done)});
}

void Mirror::pull(Outcome done) {
    enqueue({"pull", [](const Mirrored& folder) { return folder.comesBack || folder.workspace; },
             std::move(done)});
}

void Mirror::pullWorkspaces(Outcome done) {
    enqueue({"pull", isMirroredWorkspace, std::move(done)});
}

void Mirror::rewriteWorkspaces(std::function<void(const loop::Callback&)> change, Outcome done) {
    enqueue({"push", isMirroredWorkspace, std::move(done), std::move(change)});
}

void Mirror::enqueue(Task task) {
    m_hasPushed = m_hasPushed || task.type == "push";
    m_tasks.push_back(std::move(task));
    loop::post(m_lifetime.bind([this] { next(); }));
}

void Mirror::next() {
    if (m_current || m_tasks.empty()) {
        return;
    }
    const loop::Callback start = m_current.emplace().bind([this] {
        try {
            startWorker();
        } catch (const std::exception& error) {
            finish(asError(error));
        }
    });
    const auto change = m_tasks.front().change;
    change ? change(start) : start();
}

Json Mirror::describeFolder(const Folder& folder) const {
    Json excluded = Json::array();
    for (const Folder& inner : m_folders) {
        if (inner.far != folder.far && isWithin(inner.far, folder.far)) {
            excluded.push(inner.far.lexically_relative(folder.far).string());
        }
    }
    return Json::object({{"local", folder.local.string()},
                         {"far", folder.far.string()},
                         {"exact", folder.workspace},
                         {"excluded", excluded}});
}

void Mirror::startWorker() {
    const Task& task = m_tasks.front();
    m_warnings.clear();
    const auto memories = std::make_shared<std::vector<std::pair<Folder*, Fd>>>();
    const Fd stream = m_open();
    std::vector<int> descriptors{stream.get()};
    Json folders = Json::array();
    for (Folder& folder : m_folders) {
        if (task.covers(folder)) {
            folder.memory = folder.memory ? std::move(folder.memory) : runtime::memoryFile();
            descriptors.push_back(folder.memory.get());
            descriptors.push_back(memories->emplace_back(&folder, runtime::memoryFile()).second.get());
            folders.push(describeFolder(folder));
        }
    }
    const auto answered = [this, memories](const Failure& failure, const rpc::Message& reply) {
        if (failure) {
            finish(failure);
            return;
        }
        for (auto& [folder, memory] : *memories) {
            folder->memory = std::move(memory);
        }
        m_warnings = reply.head["warnings"].toStrings();
        finish(reply.head.has("error") ? Failure(rpc::errorFromJson(reply.head["error"])) : std::nullopt);
    };
    m_job.emplace(
        "nodgate-git", runtime::Environment(), task.type,
        Json::object(
            {{"folders", folders}, {"overwrite", task.change != nullptr}, {"inherited", !m_hasPushed}}),
        answered, descriptors, mirrorMinutes);
}

void Mirror::finish(const Failure& failure) {
    const Outcome done = std::move(m_tasks.front().done);
    m_tasks.pop_front();
    m_current.reset();
    m_job.reset();
    loop::post(m_lifetime.bind([this] { next(); }));
    done(failure);
}

void Mirror::abandon(const Error& failure) {
    const Failure kept = failure; // A callback may destroy what holds the original.
    const auto alive = m_lifetime.token();
    m_current.reset();
    m_job.reset();
    m_warnings.clear();
    for (const Task& task : std::exchange(m_tasks, {})) {
        if (!alive.expired()) {
            task.done(kept);
        }
    }
}

} // namespace nodgate::server
