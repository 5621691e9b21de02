#pragma once

#include "core/model/action.h"
#include "core/proxy/database/postgres_wire.h"

#include <deque>
#include <map>

namespace nodgate::proxy {

/// Follows one PostgreSQL conversation, to know what each of the client's messages would run. It
/// does no I/O and decides nothing.
///
/// The client's next message waits until the server has finished the last Query, Execute or Sync.
/// That keeps the two in step, which counting replies could not: the server skips messages after an
/// error, and Sync during COPY.
class Statements {
public:
    /// What must happen before a client's message passes.
    struct Step {
        enum class Kind {
            Pass,
            Drop,       ///< The server would ignore it.
            Judge,      ///< A statement, which gets a receipt.
            JudgeAgain, ///< More of a statement that has one: it gets another only for something new.
            Refuse
        };

        Kind kind = Kind::Pass;
        SqlText sql;
        Failure failure{};
    };

    /// Whether the client's next message may be read.
    bool ready() const { return m_awaited == Awaited::Nothing || m_copying; }
    /// Whether the server is at work on a statement.
    bool busy() const { return m_awaited != Awaited::Nothing; }

    /// Throws a Failure for a message that has no place here.
    Step examine(const postgres::Message& message);
    /// The bytes to send for a message that may pass.
    std::string pass(const postgres::Message& message);
    /// The bytes to send in its place. They make the server fail, so that its transaction and its
    /// pipeline behave as after any error; translate() then puts the failure in that error's place.
    std::string refuse(const postgres::Message& message, const Failure& failure);

    /// Whether translate() needs the whole of a server's message of this type.
    static bool needsBody(char type);
    /// Notes a server's message, and returns it as the client gets it.
    std::string translate(postgres::Message message);
    /// Notes a server's message that passes unread.
    void note(char type);

private:
    enum class Awaited { Nothing, Outcome, Ready };

    struct Prepared {
        std::string name;
        std::string text;
        bool bound = false;
    };

    Step examineText(std::string text) const;
    Step examineBind(const postgres::Bind& bind);
    Step examineCopyData(const std::string& data);
    Prepared* findPrepared(const std::string& name);
    void forget(const std::string& name);
    void noteSetting(std::string_view body);

    bool m_loggedIn = false;
    Awaited m_awaited = Awaited::Nothing;
    bool m_copying = false;
    bool m_failed = false;    ///< The server skips everything up to Sync.
    bool m_unsettled = false; ///< Something has run whose changes of settings are not reported yet.
    bool m_plainEncoding = false;
    bool m_plainStrings = false;
    std::deque<Prepared> m_unconfirmed; ///< Since the last Sync, in order.
    std::map<std::string, Prepared> m_prepared;
    std::size_t m_preparedBytes = 0;
    std::string m_copyTail;
    std::map<std::string, Failure> m_refusals; ///< By the word that stands for each.
};

} // namespace nodgate::proxy
