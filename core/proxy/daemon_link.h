#pragma once

#include "core/base/masker.h"
#include "core/policy/decide.h"
#include "core/proxy/failure.h"
#include "core/proxy/stream.h"
#include "core/rpc/message.h"

#include <functional>
#include <unordered_map>

namespace nodgate::proxy {

/// What became of an allowed request.
struct Result {
    int status = 0;
    std::uint64_t bytes = 0;
    std::int64_t ms = 0;
    std::string address;
    std::string error;
    std::string rule;
};

/// The gate's side of docs/protocol.md. Whatever the agent wrote passes through the masker, and the
/// messages of one turn of the loop leave in one write. It stops the loop when the daemon has gone.
class DaemonLink : public Stream::Observer, public std::enable_shared_from_this<DaemonLink> {
public:
    /// Gets the refusal, or nothing where the request may go.
    using OnVerdict = std::function<void(const std::optional<Failure>&)>;

    DaemonLink(Loop& loop, Masker masker) : m_loop(loop), m_masker(std::move(masker)) {}

    void start(Fd socket, const Json& greeting);
    /// The daemon is not keeping up with what it is told.
    bool congested() const { return m_stream->congested(); }

    /// The `request` message, made apart from submit() so that the request need not be copied.
    rpc::Message describe(const HttpRequest& request, const policy::Decision& decision) const;
    /// Returns the request's id.
    std::int64_t submit(rpc::Message request, const std::vector<std::string>& secrets, OnVerdict onVerdict);
    void cancel(std::int64_t id);
    void report(std::int64_t id, const Result& result);
    void reject(const Failure& failure, std::string_view target);

private:
    void onStreamChange() override;
    void onVerdict(const Json& verdict);
    void send(const Json& head, std::string_view body = {});

    Loop& m_loop;
    Masker m_masker;
    std::shared_ptr<Stream> m_stream;
    rpc::Decoder m_decoder;
    std::string m_batch;
    std::unordered_map<std::int64_t, OnVerdict> m_waiting;
    std::int64_t m_lastId = 0;
};

} // namespace nodgate::proxy
