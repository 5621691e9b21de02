#include "runtimes/process/child.h"
#include "tests/support/test.h"

#include <pthread.h>
#include <unistd.h>

#include <csignal>
#include <thread>

using namespace nodgate;
using namespace std::chrono_literals;

class ChildTest : public QObject {
    Q_OBJECT

    /// Once it has said so, it has its session, and lives until `input` closes.
    static std::unique_ptr<runtime::Child> running(const Fd& input, std::optional<runtime::Tie> tie) {
        auto [output, outputEnd] = makePipe();
        auto child = std::make_unique<runtime::Child>(
            std::vector<std::string>{"/bin/sh", "-c", "echo; read line; exit 7"}, runtime::Environment(),
            std::vector{input.get(), outputEnd.get(), -1}, tie);
        outputEnd.reset();
        char byte = 0;
        return ::read(output.get(), &byte, 1) == 1 ? std::move(child) : nullptr;
    }

private Q_SLOTS:
    void aSignalDoesNotCutTheWaitShort() {
        std::pair<Fd, Fd> input = makePipe();
        const auto child = running(input.first, {});
        QVERIFY(!child->endsWithin(1ms));
        const auto before = std::signal(SIGUSR1, [](int) {});
        std::thread sender([&input, waiter = ::pthread_self()] {
            for (int count = 0; count < 20; ++count) {
                ::pthread_kill(waiter, SIGUSR1);
                std::this_thread::sleep_for(1ms);
            }
            input.second.reset();
        });
        const bool ended = child->endsWithin(60s);
        sender.join();
        std::signal(SIGUSR1, before);
        QVERIFY(ended);
        QCOMPARE(child->wait(), 7);
    }

    void aTiedChildEndsWithItsParent() {
        const std::pair<Fd, Fd> input = makePipe();
        std::unique_ptr<runtime::Child> child;
        std::thread([&] { child = running(input.first, runtime::Tie{SIGKILL}); }).join();
        QVERIFY(child->endsWithin(60s));
        QCOMPARE(child->wait(), 128 + SIGKILL);
    }

    void aTiedChildHasItsOwnSessionUnlessItSharesTheTerminal() {
        const std::pair<Fd, Fd> input = makePipe();
        for (const bool shares : {false, true}) {
            const auto child = running(input.first, runtime::Tie{SIGKILL, shares});
            QCOMPARE(::getsid(child->pid()), shares ? ::getsid(0) : child->pid());
        }
    }

    void aTiedChildSaysWhyItCannotStart() {
        const runtime::ErrorCapture errors;
        runtime::Child child({"/nonexistent"}, {}, {-1, -1, errors.fd()}, runtime::Tie{SIGKILL});
        QCOMPARE(child.wait(), 126);
        VERIFY_CONTAINS(errors.text(), "/nonexistent: ");
    }
};

NODGATE_TEST(ChildTest, "child")
#include "child_test.moc"
