#pragma once

#include "core/base/fd.h"

#include <sys/types.h>

#include <string>
#include <vector>

namespace nodgate::test {

/// Makes this process the parent of every orphan below it, daemons too, so that none can go unnoticed.
void adoptOrphans();

std::vector<pid_t> childrenOf(pid_t parent);
/// The live processes below `root` whose program has one of these names.
std::vector<pid_t> descendantsNamed(pid_t root, const std::vector<std::string>& names);
/// The live daemons that this process has adopted.
std::vector<pid_t> adoptedDaemons();
/// Names the live orphans, but for daemons and what belongs to a far machine. It reaps the dead ones.
std::string strays();

/// Sends SIGKILL and waits for the end. False where it had ended already, or is not below this process.
bool killOwn(pid_t process);

} // namespace nodgate::test
