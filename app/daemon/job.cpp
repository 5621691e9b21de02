#include "app/daemon/job.h"

namespace nodgate::server {

Job::Job(const std::string& program, const runtime::Environment& environment, std::string_view type,
         Json members, Done done, const std::vector<int>& extra, int minutes)
    : Job(program, std::make_unique<loop::Worker>(program, environment, loop::Link::Handlers(), extra), type,
          std::move(members), std::move(done), minutes) {}

Job::Job(const std::string& program, std::unique_ptr<loop::Worker> worker, std::string_view type,
         Json members, Done done, int minutes)
    : m_done(std::move(done)), m_deadline([this, program, minutes] {
          rpc::Message none;
          finish(refused(program + " did not finish within " + std::to_string(minutes) + " minutes",
                         "Take large generated files out of the repository, or ignore them."),
                 none);
      }),
      m_worker(std::move(worker)) {
    m_worker->setHandlers(
        {.message =
             [this](rpc::Message& reply) {
                 const bool failed = reply.head["type"].str() == "failed";
                 finish(failed ? std::optional(rpc::errorFromJson(reply.head["error"])) : std::nullopt,
                        reply);
             },
         .closed =
             [this, program] {
                 rpc::Message none{Json::object({{"type", "ended"}})};
                 finish(refused(program + " ended without an answer", "Read the daemon's log."), none);
             }});
    m_worker->send(type, std::move(members));
    m_worker->flush();
    m_deadline.start(minutes * 60'000);
}

void Job::abandon(const Error& failure) {
    rpc::Message none;
    finish(failure, none);
}

void Job::finish(const Failure& failure, rpc::Message& reply) {
    m_deadline.stop();
    if (const Done done = std::exchange(m_done, {})) {
        done(failure, reply);
    }
}

} // namespace nodgate::server
