#include "app/daemon/planning/runtimes.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "runtimes/browser/browser.h"
#include "runtimes/container/container.h"
#include "runtimes/host/worktree.h"
#include "runtimes/remote/remote.h"
#include "runtimes/sandbox/sandbox.h"

namespace nodgate::server {

const std::vector<const runtime::Runtime*>& allRuntimes() {
    static const runtime::Sandbox sandbox;
    static const runtime::Container container;
    static const runtime::Remote remote;
    static const runtime::Browser browser;
    static const runtime::Worktree worktree;
    static const runtime::Host host;
    static const std::vector<const runtime::Runtime*> all{&sandbox, &container, &remote,
                                                          &browser, &worktree,  &host};
    return all;
}

const runtime::Runtime& runtimeNamed(const std::string& name) {
    for (const runtime::Runtime* each : allRuntimes()) {
        if (equalsIgnoringCase(each->name(), name)) {
            return *each;
        }
    }
    throw badInput("this version has no runtime \"" + name + "\", so nothing was run",
                   "Use sandbox, container, remote, browser, worktree or host.");
}

} // namespace nodgate::server
