#include "core/workspace/warm_up.h"

#include "core/workspace/git.h"

#include <openssl/evp.h>

namespace nodgate::workspace {

void warmUp() {
    startLibgit2();
    EVP_MD_free(EVP_MD_fetch(nullptr, "SHA1", nullptr));
}

void followEnvironment() {
    const char* const usual = nullptr;
    for (const int level : {GIT_CONFIG_LEVEL_XDG, GIT_CONFIG_LEVEL_GLOBAL}) {
        check(git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, level, usual), "set libgit2's search path");
    }
#if LIBGIT2_VER_MAJOR > 1 || LIBGIT2_VER_MINOR >= 6
    check(git_libgit2_opts(GIT_OPT_SET_HOMEDIR, usual), "set libgit2's home folder");
#endif
}

} // namespace nodgate::workspace
