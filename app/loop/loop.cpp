#include "app/loop/loop.h"

#include "core/base/clock.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <QCoreApplication>
#include <QSocketNotifier>
#include <QThreadPool>
#include <QTimer>

#include <algorithm>
#include <cstdio>

namespace nodgate::loop {
namespace {

Callback guarded(Callback callback) {
    return [callback = std::move(callback)] {
        try {
            callback();
        } catch (const std::exception& error) {
            log(describe(error));
        }
    };
}

/// The object may be in the middle of its own callback.
void retire(QObject* object) {
    object->disconnect();
    object->deleteLater();
}

} // namespace

int run(int argc, char** argv, const std::function<std::shared_ptr<void>()>& start) {
    qputenv("QT_NO_GLIB", "1");
    const QCoreApplication application(argc, argv);
    const std::shared_ptr<void> started = start();
    const int status = started ? QCoreApplication::exec() : 1;
    QThreadPool::globalInstance()->waitForDone();
    return status;
}

void quit() {
    post([] { QCoreApplication::quit(); });
}

void post(Callback callback) {
    QMetaObject::invokeMethod(QCoreApplication::instance(), guarded(std::move(callback)),
                              Qt::QueuedConnection);
}

void inBackground(std::function<Callback()> work) {
    QThreadPool::globalInstance()->start(guarded([work = std::move(work)] { post(work()); }));
}

void log(std::string_view text) {
    std::fputs((formatTime(nowMs()) + " " + revealed(text) + "\n").c_str(), stderr);
}

Watch::Watch(int fd, Until until, Callback ready, bool enabled)
    : m_notifier(new QSocketNotifier(fd, until == Until::Readable ? QSocketNotifier::Read
                                                                  : QSocketNotifier::Write)) {
    m_notifier->setEnabled(enabled);
    QObject::connect(m_notifier, &QSocketNotifier::activated, guarded(std::move(ready)));
}

Watch::~Watch() {
    setEnabled(false);
    retire(m_notifier);
}

void Watch::setEnabled(bool enabled) {
    m_notifier->setEnabled(enabled);
}

Timer::Timer(Callback due) : m_timer(new QTimer) {
    m_timer->setSingleShot(true);
    m_timer->setTimerType(Qt::PreciseTimer);
    QObject::connect(m_timer, &QTimer::timeout, guarded(std::move(due)));
}

Timer::~Timer() {
    stop();
    retire(m_timer);
}

void Timer::start(std::int64_t ms) {
    m_timer->start(static_cast<int>(std::clamp<std::int64_t>(ms, 0, std::numeric_limits<int>::max())));
}

void Timer::startUnlessRunning(std::int64_t ms) {
    if (!m_timer->isActive()) {
        start(ms);
    }
}

void Timer::stop() {
    m_timer->stop();
}

} // namespace nodgate::loop
