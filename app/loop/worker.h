#pragma once

#include "app/loop/link.h"
#include "runtimes/process/child.h"

namespace nodgate::loop {

/// One of nodgate's worker programs, and the link to it. It is killed with the object.
class Worker : public Link {
public:
    /// `extra`, where it is not -1, becomes the worker's descriptor 4.
    Worker(std::string_view program, const runtime::Environment& environment, Handlers handlers,
           int extra = -1);

    void send(std::string_view type, Json members = Json::object(), std::string_view body = {});

private:
    Worker(std::pair<Fd, Fd> ends, std::string_view program, const runtime::Environment& environment,
           Handlers handlers, int extra);

    runtime::Child m_child;
};

/// The variables of `from` that are named: a worker inherits nothing else.
runtime::Environment only(const runtime::Environment& from, std::initializer_list<const char*> names);

} // namespace nodgate::loop
