#include "tests/integration/workspace/reviewed.h"

namespace nodgate::test {
namespace {

Json withMembers(Json job, std::initializer_list<Json::Member> members) {
    for (const auto& [name, value] : members) {
        job.set(name, value);
    }
    return job;
}

} // namespace

void Reviewed::begin(const QString& mode, std::initializer_list<Json::Member> members) {
    prepare(withMembers(prepareJob(qPrintable(mode)), members));
    if (mode == "clone") {
        agent("git config user.name Test"); // Tells the agent's commits from nodgate's own.
    }
}

Json Reviewed::job(const char* type, std::initializer_list<Json::Member> members) const {
    return GitJob(withMembers(diffJob().set("type", type), members), path("home")).reply().head;
}

Json Reviewed::land(std::initializer_list<Json::Member> members) const {
    const Json usual = Json::object({{"type", "land"},
                                     {"workspace", workspace},
                                     {"branch", "landed"},
                                     {"message", "rest"},
                                     {"time_ms", 5000}});
    Json request = withMembers(usual, members);
    if (!request.has("tree")) {
        request.set("tree", checkpoint());
    }
    Json reply = GitJob(request, path("home")).reply().head;
    user("git fsck --strict");
    return reply;
}

std::string Reviewed::refusal(std::initializer_list<Json::Member> members) const {
    const std::string before = fingerprint();
    try {
        land(members);
    } catch (const Error& error) {
        return error.kind() == Error::Kind::Refused && fingerprint() == before ? describe(error)
                                                                               : "an unclean refusal";
    }
    return "no refusal";
}

void Reviewed::remove(bool keepStore) const {
    job("remove", {{"directory", directory().string()},
                   {"workspaces", Json::array({workspace})},
                   {"keep_store", keepStore}});
}

std::string Reviewed::log(const std::string& range) const {
    return user("for c in $(git rev-list --reverse --topo-order " + range + R"sh(); do
        echo "$(git log -1 --format='%an: %s' $c) [$(echo $(git diff-tree --root --no-commit-id -r --name-only $c))]"
        done)sh");
}

std::string Reviewed::contents() const {
    return agent(R"(find . -name .git -prune -o -printf '%p %y %m %l\n' -type f -exec md5sum {} + | sort)");
}

void addModeRows() {
    QTest::addColumn<QString>("mode");
    for (const char* mode : {"clone", "worktree", "in_place"}) {
        QTest::newRow(mode) << mode;
    }
}

} // namespace nodgate::test
