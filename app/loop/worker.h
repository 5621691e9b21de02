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
    ~Worker();

    void send(std::string_view type, Json members = Json::object(), std::string_view body = {});
    /// It is still killed with the object, but nobody waits while the kernel clears it away. For a worker
    /// that is writing no file.
    void reapLater() { m_reapedLater = true; }

private:
    Worker(std::pair<Fd, Fd> ends, std::string_view program, const runtime::Environment& environment,
           Handlers handlers, const std::vector<int>& extra);

    std::unique_ptr<runtime::Child> m_child;
    bool m_reapedLater = false;
};

/// The variables of `from` that are named: a worker inherits nothing else.
runtime::Environment only(const runtime::Environment& from, std::initializer_list<const char*> names);

} // namespace nodgate::loop
