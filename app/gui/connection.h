#pragma once

#include "app/gui/look.h"
#include "core/base/fd.h"
#include "core/base/paths.h"
#include "core/rpc/message.h"

#include <QLocalSocket>
#include <QPointer>
#include <QTimer>

#include <functional>
#include <map>

namespace nodgate::gui {

/// The window's line to the daemon. Once connected, it never waits for it.
class Connection : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the connection")
    Q_PROPERTY(bool online READ online NOTIFY changed)
    Q_PROPERTY(QString problem READ problem NOTIFY changed)

public:
    using OnResult = std::function<void(const Json& result, std::string& body)>;
    using OnError = std::function<void(const Error& error)>;

    /// `daemon` is the path of nodgate-daemon; where empty, the one beside this program.
    Connection(Paths paths, fs::path daemon);
    ~Connection() override;

    const Paths& paths() const { return m_paths; }
    /// The `nodgate` program.
    fs::path commandLine() const {
        return m_daemon.empty() ? siblingProgram("nodgate") : m_daemon.parent_path() / "nodgate";
    }
    bool online() const { return m_online; }
    /// The daemon's answer to `hello`.
    const Json& greeting() const { return m_greeting; }
    /// Why there is no connection; empty while there is one, or one is being made.
    QString problem() const { return m_problem; }

    /// Connects, starting the daemon where none runs. Only the user's own actions lead here: the
    /// retries after a loss start nothing, so a daemon that the user stopped stays stopped.
    Q_INVOKABLE void open();

    /// Exactly one of the callbacks runs, unless the connection is destroyed first. Without
    /// `onError`, a failure goes to callFailed().
    void call(std::string_view method, Json params, OnResult onResult = {}, OnError onError = {});
    /// A request that wants no reply; dropped while there is no connection.
    void notify(std::string_view method, Json params);

Q_SIGNALS:
    void changed();
    void opened();
    void lost();
    void eventArrived(const nodgate::Json& head, const std::string& body);
    void callFailed(const QString& text);

private:
    friend class LatestCall;

    struct Pending {
        OnResult onResult;
        OnError onError;
    };

    void attach(const std::function<Fd()>& connectSocket);
    void send(const Json& head);
    void read();
    void dispatch(rpc::Message& message);
    void drop(const Error& reason);

    Paths m_paths;
    fs::path m_daemon;
    QLocalSocket* m_socket = nullptr;
    rpc::Decoder m_decoder;
    std::map<std::int64_t, Pending> m_pending;
    std::int64_t m_lastId = 0;
    QTimer m_retry;
    bool m_online = false;
    QString m_problem;
    Json m_greeting;
};

/// Calls of which only the newest is answered: making one forgets the one before.
class LatestCall {
public:
    explicit LatestCall(Connection& connection) : m_connection(&connection) {}
    LatestCall(const LatestCall&) = delete;
    LatestCall& operator=(const LatestCall&) = delete;
    ~LatestCall() { forget(); }

    void operator()(std::string_view method, Json params, Connection::OnResult onResult,
                    Connection::OnError onError = {});
    /// Neither callback will run. The daemon still does the work.
    void forget();

private:
    QPointer<Connection> m_connection;
    std::int64_t m_id = 0;
};

} // namespace nodgate::gui
