#pragma once

#include "tests/harness/home.h"

inline std::string currentRuntime() {
    QFETCH_GLOBAL(QString, runtime);
    return runtime.toStdString();
}

/// Runs every test function of the class once in each runtime. Call it from initTestCase_data().
/// In the container's row, each Home is that of an ordinary user with rootless podman.
inline void addRuntimeRows(std::initializer_list<const char*> runtimes = {"sandbox", "container", "worktree",
                                                                          "host"}) {
    QTest::addColumn<QString>("runtime");
    for (const char* runtime : runtimes) {
        QTest::newRow(runtime) << runtime;
    }
    nodgate::test::Home::containersByDefault = [] { return currentRuntime() == "container"; };
}

/// The options of `nodgate run` for the current row, and then `more`.
inline std::vector<std::string> inRuntime(std::vector<std::string> more = {}) {
    if (currentRuntime() == "container") {
        more.insert(more.begin(), {"--image", nodgate::test::Podman::image});
    }
    more.insert(more.begin(), {"--runtime", currentRuntime()});
    return more;
}
