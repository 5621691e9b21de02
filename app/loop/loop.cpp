#include "app/loop/loop.h"

#include "app/loop/poller.h"
#include "core/base/clock.h"
#include "core/base/text.h"

#include <QThread>
#include <QThreadPool>

#include <sys/epoll.h>

#include <algorithm>
#include <cstdio>
#include <deque>
#include <mutex>

namespace nodgate::loop {
namespace {

bool quitting = false;

// Jobs wait here and not in Qt's pool, whose locks ThreadSanitizer cannot see.
std::mutex jobsMutex;
std::deque<std::function<Callback()>> jobs;

void doOldestJob() {
    std::unique_lock lock(jobsMutex);
    const std::function<Callback()> work = std::move(jobs.front());
    jobs.pop_front();
    lock.unlock();
    callGuarded([&work] { post(work()); });
}

} // namespace

int run(const std::function<std::shared_ptr<void>()>& start) {
    const std::shared_ptr<void> started = start();
    while (started && !quitting) {
        turn();
    }
    QThreadPool::globalInstance()->waitForDone();
    return started ? 0 : 1;
}

void turn() {
    Poller::instance().turn();
}

void quit() {
    post([] { quitting = true; });
}

void post(Callback callback) {
    Poller::instance().post(std::move(callback));
}

void inBackground(std::function<Callback()> work) {
    // More threads than cores, so that a run's start does not wait for long exports.
    QThreadPool::globalInstance()->setMaxThreadCount(std::max(16, QThread::idealThreadCount()));
    {
        const std::lock_guard lock(jobsMutex);
        jobs.push_back(std::move(work));
    }
    QThreadPool::globalInstance()->start(doOldestJob);
}

void log(std::string_view text) {
    std::fputs((formatTime(nowMs()) + " " + revealed(text) + "\n").c_str(), stderr);
}

Watch::Watch(int fd, Until until, Callback ready, bool enabled)
    : m_slot(std::make_shared<Slot>(Slot{
          .callback = std::move(ready), .fd = fd, .events = until == Until::Readable ? EPOLLIN : EPOLLOUT})) {
    setEnabled(enabled);
}

Watch::~Watch() {
    m_slot->soon = false;
    callGuarded([this] { setEnabled(false); });
}

void Watch::setEnabled(bool enabled) {
    Poller::instance().setEnabled(m_slot, enabled);
}

void Watch::callSoon() {
    if (!m_slot->enabled) {
        Poller::instance().callSoon(m_slot);
    }
}

Timer::Timer(Callback due) : m_slot(std::make_shared<Slot>(Slot{.callback = std::move(due)})) {}

Timer::~Timer() {
    stop();
}

void Timer::start(std::int64_t ms) {
    Poller::instance().start(
        m_slot, std::chrono::milliseconds(std::clamp<std::int64_t>(ms, 0, std::numeric_limits<int>::max())));
}

void Timer::startUnlessRunning(std::int64_t ms) {
    if (!m_slot->enabled) {
        start(ms);
    }
}

void Timer::stop() {
    Poller::instance().stop(*m_slot);
}

} // namespace nodgate::loop
