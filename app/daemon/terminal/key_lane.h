#pragma once

#include "app/loop/loop.h"
#include "core/base/fd.h"

namespace nodgate::server {

/// A pipe of a client's, whose bytes are typed in one run. A key passes it in a fraction of the time that a
/// request takes to write and to read.
class KeyLane {
public:
    using Type = std::function<void(std::string_view keys)>;

    KeyLane(Fd pipe, Type type);

    /// Types what has arrived. Called before each of the client's requests, it keeps them in order.
    void drain();

private:
    Fd m_pipe;
    Type m_type;
    loop::Watch m_readable;
};

/// The descriptor that a client has attached, made non-blocking. Throws unless it is a pipe's end for
/// `access`, which is O_RDONLY or O_WRONLY: anything else could give a worker more than its job needs.
Fd checkedPipeEnd(Fd attached, int access);

} // namespace nodgate::server
