#pragma once

#include "app/gui/connection.h"

#include <QProcess>

namespace nodgate::gui {

/// Runs the `nodgate` command line for work that the window must survive, or be able to cancel.
class Tool {
public:
    struct Handlers {
        std::function<void(const QByteArray& bytes)> output;
        /// `status` is -1 where it crashed or could not start; `errors` is ready to show.
        std::function<void(int status, const QString& errors)> ended;
    };
    using Collected = std::function<void(int status, const QString& output, const QString& errors)>;

    explicit Tool(const Connection& connection) : m_connection(connection) {}
    Tool(const Tool&) = delete;
    Tool& operator=(const Tool&) = delete;
    ~Tool() { cancel(); }

    bool running() const { return m_process != nullptr; }
    /// Cancels what runs already.
    void start(const QStringList& arguments, Handlers handlers, const QByteArray& input = {});
    /// The same, for output that is wanted whole.
    void collect(const QStringList& arguments, const Collected& ended, const QByteArray& input = {});
    /// No handler is called after this.
    void cancel();

private:
    const Connection& m_connection;
    QProcess* m_process = nullptr;
};

} // namespace nodgate::gui
