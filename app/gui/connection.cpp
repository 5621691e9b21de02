#include "app/gui/connection.h"

#include "core/rpc/control_socket.h"
#include "core/rpc/release.h"

namespace nodgate::gui {
namespace {

constexpr int retryMs = 1000;

Error daemonGone() {
    return refused(Connection::tr("The daemon is not running.").toStdString(),
                   Connection::tr("Runs are shown as they were last seen.").toStdString());
}

} // namespace

Connection::Connection(Paths paths, fs::path daemon)
    : m_paths(std::move(paths)), m_daemon(std::move(daemon)) {
    m_retry.setInterval(retryMs);
    connect(&m_retry, &QTimer::timeout, this,
            [this] { attach([this] { return rpc::connectToDaemon(m_paths); }); });
}

Connection::~Connection() {
    if (m_socket != nullptr) {
        m_socket->disconnect(this);
        m_socket->flush();
    }
}

void Connection::open() {
    attach([this] { return rpc::connectOrStartDaemon(m_paths, m_daemon); });
}

void Connection::attach(const std::function<Fd()>& connectSocket) {
    if (m_socket != nullptr) {
        return;
    }
    Fd socket;
    try {
        socket = connectSocket();
    } catch (const std::exception& error) {
        drop(asError(error));
    }
    if (!socket) {
        return;
    }
    m_retry.stop();
    m_socket = new QLocalSocket(this);
    m_socket->setSocketDescriptor(socket.release());
    connect(m_socket, &QLocalSocket::readyRead, this, &Connection::read);
    connect(m_socket, &QLocalSocket::disconnected, this, [this] { drop(daemonGone()); });
    call(
        "hello", Json::object({{"protocol", rpc::protocolVersion}, {"client", "window"}}),
        [this](const Json& greeting, std::string&) {
            rpc::requireSameProtocol(greeting);
            m_greeting = greeting;
            m_online = true;
            m_problem.clear();
            Q_EMIT changed();
            Q_EMIT opened();
        },
        [this](const Error& error) { drop(error); });
}

void Connection::call(std::string_view method, Json params, OnResult onResult, OnError onError) {
    if (!onError) {
        onError = [this](const Error& error) { Q_EMIT callFailed(shown(error)); };
    }
    if (m_socket == nullptr) {
        onError(daemonGone());
        return;
    }
    m_pending[++m_lastId] = {std::move(onResult), std::move(onError)};
    send(Json::object({{"id", m_lastId}, {"method", method}, {"params", std::move(params)}}));
}

void Connection::notify(std::string_view method, Json params) {
    if (m_socket != nullptr) {
        send(Json::object({{"method", method}, {"params", std::move(params)}}));
    }
}

void Connection::send(const Json& head) {
    std::string frame;
    rpc::encode(frame, head);
    m_socket->write(frame.data(), static_cast<qint64>(frame.size()));
}

void Connection::read() {
    const QByteArray bytes = m_socket->readAll();
    m_decoder.feed({bytes.constData(), static_cast<std::size_t>(bytes.size())});
    try {
        while (auto message = m_decoder.next()) {
            dispatch(*message);
        }
    } catch (const std::exception& error) {
        drop(asError(error));
    }
}

void Connection::dispatch(rpc::Message& message) {
    if (message.head.has("event")) {
        Q_EMIT eventArrived(message.head, message.body);
        return;
    }
    const auto pending = m_pending.extract(message.head["id"].integer());
    if (pending.empty()) {
        return;
    }
    if (message.head.has("error")) {
        pending.mapped().onError(rpc::errorFromJson(message.head["error"]));
    } else if (pending.mapped().onResult) {
        pending.mapped().onResult(message.head["result"], message.body);
    }
}

void Connection::drop(const Error& reason) {
    if (m_socket != nullptr) {
        m_socket->disconnect(this);
        std::exchange(m_socket, nullptr)->deleteLater();
    }
    m_decoder = {};
    m_online = false;
    m_problem = shown(reason);
    // With no connection the window cannot stop the daemon, so the command stays in the remedy.
    if (const std::string& remedy = reason.remedy(); remedy.find("`nodgate daemon stop`") != remedy.npos) {
        m_problem = shown(refused(reason.what())) + "\n" + shown(remedy);
    }
    m_retry.start();
    for (const auto& [id, pending] : std::exchange(m_pending, {})) {
        pending.onError(reason);
    }
    Q_EMIT changed();
    Q_EMIT lost();
}

void LatestCall::operator()(std::string_view method, Json params, Connection::OnResult onResult,
                            Connection::OnError onError) {
    forget();
    m_id = m_connection->m_socket != nullptr ? m_connection->m_lastId + 1 : 0;
    m_connection->call(method, std::move(params), std::move(onResult), std::move(onError));
}

void LatestCall::forget() {
    if (m_connection) {
        m_connection->m_pending.erase(std::exchange(m_id, 0));
    }
}

} // namespace nodgate::gui
