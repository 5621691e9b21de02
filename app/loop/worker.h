#pragma once

#include "app/loop/link.h"
#include "runtimes/process/child.h"

namespace nodgate::loop {

/// One of nodgate's worker programs, and the link to it. It is killed with the object.
class Worker : public Link {
public:
    /// `extra` become the worker's descriptors 4 and up.
    Worker(std::string_view program, const runtime::Environment& environment, Handlers handlers,
           const std::vector<int>& extra = {});

    void send(std::string_view type, Json members = Json::object(), std::string_view body = {});

private:
    Worker(std::pair<Fd, Fd> ends, std::string_view program, const runtime::Environment& environment,
           Handlers handlers, const std::vector<int>& extra);

    runtime::Child m_child;
};

/// The variables of `from` that are named: a worker inherits nothing else.
runtime::Environment only(const runtime::Environment& from, std::initializer_list<const char*> names);

} // namespace nodgate::loop
