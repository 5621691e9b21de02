#pragma once

#include "runtimes/hosted/account.h"

namespace nodgate::hosted {

/// Opens the terminal's WebSocket at `url`, types `typed` once the toolbox says that it is connected, and
/// joins it to `socket` until either ends.
void joinTerminal(const Account& account, Web web, const std::string& url, const std::string& typed,
                  int socket);

} // namespace nodgate::hosted
