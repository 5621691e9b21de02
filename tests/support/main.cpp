#include "tests/support/test.h"

#include <QCoreApplication>

// Weak, so that a test program which needs another kind of application can bring its own.
[[gnu::weak]] int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    return nodgate::test::runNamedTest(argc, argv);
}
