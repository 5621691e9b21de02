#pragma once

#include "core/proxy/concealer.h"
#include "core/proxy/failure.h"
#include "core/proxy/stream.h"
#include "core/rpc/message.h"
#include "core/usage/meter.h"

#include <functional>
#include <map>

namespace nodgate::proxy {

/// What became of an allowed request.
struct Result {
    int status = 0;
    std::uint64_t bytes = 0;
    std::int64_t ms = 0;
    std::string address;
    std::string error;
    std::string rule;
    usage::Tokens tokens;
};

/// The gate's side of docs/protocol.md. The messages of one turn of the loop leave in one write. It
/// stops the loop when the daemon has gone.
class DaemonLink : public Stream::Observer, public std::enable_shared_from_this<DaemonLink> {
public:
    class Waiter {
    public:
        virtual ~Waiter() = default;
        virtual void onVerdict(const Json& verdict) = 0;
        virtual void onPolicy() = 0;
    };
    /// Gets a `policy`, `api` or `secrets` message, and throws where it cannot be used.
    using OnPolicy = std::function<void(const Json&)>;

    DaemonLink(Loop& loop, const Masker& masker, const inspect::Known& known)
        : m_loop(loop), m_concealer(masker, known) {}

    void start(Fd socket, const Json& greeting, OnPolicy onPolicy);
    /// The daemon is not keeping up with what it is told.
    bool congested() const { return m_stream->congested(); }

    /// Returns the request's id. The waiter must stay until its verdict, or cancel().
    std::int64_t submit(rpc::Message request, Waiter& waiter);
    /// Does nothing where the verdict has come.
    void cancel(std::int64_t id, std::string_view reason = {});
    void report(std::int64_t id, const Result& result);
    void reject(const Failure& failure, std::string_view target);
    void send(const Json& head, std::string_view body = {});

    /// Gets each `post` message.
    std::function<void(const Json&)> onPost;

private:
    void onStreamChange() override;
    void flush();
    void onVerdict(const Json& verdict);
    void onPolicy(const Json& message);

    Loop& m_loop;
    Concealer m_concealer;
    OnPolicy m_onPolicy;
    std::shared_ptr<Stream> m_stream;
    rpc::Decoder m_decoder;
    bool m_flushDue = false;
    std::string m_batch;
    std::map<std::int64_t, Waiter*> m_waiting;
    std::int64_t m_lastId = 0;
};

} // namespace nodgate::proxy
