#include "core/review/commits.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/review/limits.h"

namespace nodgate::review {
namespace {

std::optional<std::string> takeHeader(std::string_view& headers, const std::string& name) {
    if (!headers.starts_with(name + ' ')) {
        return std::nullopt;
    }
    const std::string_view line = headers.substr(0, headers.find('\n'));
    headers.remove_prefix(line.size() + 1);
    return std::string(line.substr(name.size() + 1));
}

Oid headerOid(const std::string& hex) {
    const Oid id = Oid::parse(hex).value_or(Oid());
    if (id == Oid()) {
        throw refused("a commit is malformed");
    }
    return id;
}

bool allDigits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == text.npos;
}

bool isIdentity(std::string_view line) {
    const std::size_t open = line.find_first_of("<>");
    if (open == 0 || open == line.npos || line.substr(open - 1, 2) != " <") {
        return false;
    }
    const std::size_t close = line.find_first_of("<>", open + 1);
    if (close == line.npos || line.substr(close, 2) != "> ") {
        return false;
    }
    const std::vector<std::string> when = split(line.substr(close + 2), ' ');
    return when.size() == 2 && allDigits(when[0]) && when[0].size() < 19 &&
           (when[0] == "0" || when[0][0] != '0') && when[1].size() == 5 &&
           (when[1][0] == '+' || when[1][0] == '-') && allDigits(when[1].substr(1));
}

struct CommitWalk {
    void visit(const Oid& id) {
        if (id == start || !seen.insert(id).second) {
            return;
        }
        if (seen.size() > maxCarriedCommits) {
            throw refused("more than " + std::to_string(maxCarriedCommits) +
                          " commits lie between the run's start and its HEAD");
        }
        const std::vector<Oid> parents = readCommit(read, id).parents;
        if (parents.empty() && start != Oid()) {
            throw refused("not all of them build on the commit that the run started from");
        }
        for (const Oid& parent : parents) {
            visit(parent);
        }
        ordered.push_back(id);
    }

    const ObjectReader& read;
    Oid start;
    OidSet seen;
    std::vector<Oid> ordered;
};

} // namespace

CommitData CommitData::parse(std::string_view bytes) {
    const std::size_t gap = bytes.find("\n\n");
    if (bytes.size() > maxCommitBytes || (gap == bytes.npos && !bytes.ends_with('\n'))) {
        throw refused("a commit is malformed, or larger than " + inMebibytes(maxCommitBytes));
    }
    std::string_view headers = gap == bytes.npos ? bytes : bytes.substr(0, gap + 1);
    CommitData commit{.tree = headerOid(takeHeader(headers, "tree").value_or(""))};
    while (const std::optional<std::string> parent = takeHeader(headers, "parent")) {
        commit.parents.push_back(headerOid(*parent));
    }
    commit.author = takeHeader(headers, "author").value_or("");
    commit.committer = takeHeader(headers, "committer").value_or("");
    commit.encoding = takeHeader(headers, "encoding").value_or("");
    commit.message = gap == bytes.npos ? "" : bytes.substr(gap + 2);
    return commit;
}

std::string CommitData::bytes() const {
    std::string text = "tree " + tree.hex() + '\n';
    for (const Oid& parent : parents) {
        text += "parent " + parent.hex() + '\n';
    }
    text += "author " + author + "\ncommitter " + committer + '\n';
    return text + (encoding.empty() ? "" : "encoding " + encoding + '\n') + '\n' + message;
}

bool CommitData::isWellFormed() const {
    return isIdentity(author) && isIdentity(committer) && bytes().find('\0') == std::string::npos;
}

Oid CommitData::firstParentTree(const ObjectReader& read) const {
    return parents.empty() ? emptyTree() : readCommit(read, parents.front()).tree;
}

CommitData readCommit(const ObjectReader& read, const Oid& id) {
    return CommitData::parse(read(id, GIT_OBJECT_COMMIT));
}

Oid startCommitOf(const Workspace& workspace) {
    const std::string& hex = workspace.startCommit.empty() ? workspace.base : workspace.startCommit;
    return hex.empty() ? Oid() : Oid::fromHex(hex);
}

std::vector<Oid> commitsBetween(const ObjectReader& read, const Oid& start, const Oid& head) {
    CommitWalk commits{read, start};
    commits.visit(head);
    return std::move(commits.ordered);
}

} // namespace nodgate::review
