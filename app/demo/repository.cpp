#include "app/demo/repository.h"

#include "core/base/error.h"
#include "core/base/resource.h"

#include <git2.h>

#include <memory>

namespace nodgate::resources {
std::span<const Resource> demo();
}

namespace nodgate::demo {
namespace {

void check(int result) {
    if (result < 0) {
        const git_error* error = git_error_last();
        throw refused(std::string("cannot make the demo's repository: ") +
                      (error != nullptr ? error->message : ""));
    }
}

/// Calls a libgit2 function whose first parameter receives a new object.
template <typename Object, typename... Parameters, typename... Arguments>
auto make(int (*create)(Object**, Parameters...), void (*release)(Object*), Arguments... arguments) {
    Object* object = nullptr;
    check(create(&object, arguments...));
    return std::unique_ptr<Object, void (*)(Object*)>(object, release);
}

} // namespace

void makeRepository(const fs::path& root) {
    check(git_libgit2_init());
    const auto repository = make(git_repository_init, git_repository_free, root.c_str(), 0U);
    check(git_repository_set_head(repository.get(), "refs/heads/main"));
    const auto index = make(git_repository_index, git_index_free, repository.get());
    for (const Resource& script : resources::demo()) {
        const std::string name = std::string(script.name) + ".sh";
        writeFile(root / name, script.text, 0755);
        check(git_index_add_bypath(index.get(), name.c_str()));
    }
    git_oid id;
    check(git_index_write(index.get()));
    check(git_index_write_tree(&id, index.get()));
    const auto tree = make(git_tree_lookup, git_tree_free, repository.get(), &id);
    const auto author = make(git_signature_now, git_signature_free, "nodgate", "demo@nodgate.invalid");
    check(git_commit_create(&id, repository.get(), "HEAD", author.get(), author.get(), nullptr,
                            "Add the greeter\n", tree.get(), 0, nullptr));
}

} // namespace nodgate::demo
