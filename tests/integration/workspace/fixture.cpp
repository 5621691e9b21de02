#include "tests/integration/workspace/fixture.h"

#include "core/base/text.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace nodgate::test {

GitJob::GitJob(const Json& job, const fs::path& home, std::size_t fileSizeLimit) {
    auto [ours, theirs] = socketPair();
    m_process.setChildProcessModifier([socket = theirs.get(), fileSizeLimit] {
        ::dup2(socket, rpc::inheritedChannel);
        ::fcntl(rpc::inheritedChannel, F_SETFD, 0);
        ::prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
        ::prctl(PR_CAPBSET_DROP, CAP_DAC_READ_SEARCH);
        if (const rlimit limit{fileSizeLimit, fileSizeLimit}; fileSizeLimit != 0) {
            ::setrlimit(RLIMIT_FSIZE, &limit);
        }
    });
    start(m_process, {.arguments = {program("nodgate-git")},
                      .environment = {{"HOME", home}, {"XDG_CONFIG_HOME", home / ".config"}}});
    m_channel.emplace(std::move(ours));
    m_channel->send(job);
}

GitJob::~GitJob() {
    m_channel.reset();
    finish(m_process);
}

rpc::Message GitJob::reply() {
    std::optional<rpc::Message> message = m_channel->receive();
    if (!message) {
        throw refused("the worker gave no reply: " + finish(m_process).err);
    }
    if (message->head["type"].str() != "done") {
        throw rpc::errorFromJson(message->head["error"]);
    }
    return std::move(*message);
}

Project::Project() {
    m_folder.write("gitconfig",
                   "[user]\nname = Test\nemail = test@example.invalid\n[init]\n"
                   "defaultBranch = main\n[protocol \"file\"]\nallow = always\n[gc]\nauto = 0\n");
    fs::create_directory(path("home"));
    fs::create_directory(repo());
    user("git init -q");
}

Project::~Project() {
    std::error_code ignored; // Qt cannot remove a file whose name is not UTF-8.
    fs::remove_all(m_folder.path(), ignored);
    fs::create_directory(m_folder.path(), ignored);
}

std::string Project::shell(const fs::path& folder, const std::string& script) const {
    const Outcome outcome = execute({.arguments = {"bash", "-euo", "pipefail", "-c", script},
                                     .environment = {{"GIT_CONFIG_GLOBAL", path("gitconfig")},
                                                     {"GIT_CONFIG_NOSYSTEM", "1"},
                                                     {"XDG_CONFIG_HOME", path("nowhere")},
                                                     {"TOP", path("")},
                                                     {"REPO", repo()}},
                                     .directory = folder});
    if (outcome.status != 0) {
        throw refused(elided(script, 300) + " failed: " + outcome.err + outcome.out);
    }
    return outcome.out;
}

void Project::commit(const std::string& script) const {
    user(script + "\ngit add -A; git commit -q --allow-empty -m change");
}

Json Project::prepareJob(const char* mode) {
    return Json::object({{"type", "prepare"},
                         {"source", repo().string()},
                         {"mode", mode},
                         {"directory", path("run" + std::to_string(++m_runs)).string()}});
}

void Project::prepare(const Json& job) {
    workspace = GitJob(job, path("home")).reply().head["workspace"];
}

std::string Project::changes() const {
    const rpc::Message reply = diff();
    std::vector<std::string> lines;
    for (const Json& file : reply.head["files"].items()) {
        const std::string& from = file["old_path"].str();
        lines.push_back(file["status"].str() + ' ' + (from.empty() ? "" : from + " > ") + file["path"].str());
    }
    return join(lines, ", ");
}

fs::path Project::applied(const std::string& patch) const {
    m_folder.write("changes.patch", patch);
    shell(path(""), R"(rm -rf applied; git clone -q --template= "$REPO" applied; cd applied
                       test ! -s ../changes.patch || git apply --index ../changes.patch)");
    return path("applied");
}

std::string Project::mismatch() const {
    return shell(applied(diff().body), "patched=$(git write-tree); rm -f .git/index\n"
                                       "! git rev-parse -q --verify HEAD >/dev/null || git read-tree HEAD\n"
                                       "git --work-tree='" +
                                           root().string() + "' add -A; git diff --cached --raw $patched");
}

std::string Project::fingerprint() const {
    return user("find . -printf '%p %s %n %T@ %C@\\n' | sort");
}

} // namespace nodgate::test
