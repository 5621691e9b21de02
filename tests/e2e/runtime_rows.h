#pragma once

#include "tests/harness/far_side.h"
#include "tests/harness/home.h"
#include "tests/support/sanitized.h"

/// A runtime's name, or that of a FarSide.
inline std::string currentRow() {
    QFETCH_GLOBAL(QString, runtime);
    return runtime.toStdString();
}

inline std::string currentRuntime() {
    return currentRow().substr(0, currentRow().find('-'));
}

/// Whether the row's machine is the run's alone, so that no bubblewrap starts there.
inline bool onDedicatedMachine() {
    return currentRow().starts_with("remote-");
}

/// Runs every test function of the class once in each runtime. Call it from initTestCase_data().
/// In the container's row, each Home is that of an ordinary user with rootless podman.
inline void addRuntimeRows(std::initializer_list<const char*> runtimes = {"sandbox", "container", "worktree",
                                                                          "host", "remote", "browser"}) {
    QTest::addColumn<QString>("runtime");
    // For a row that is too slow to run every time, such as remote-k8s.
    const std::string only = nodgate::environmentValue("NODGATE_TEST_ROW");
    for (const char* runtime : only.empty() ? std::vector(runtimes) : std::vector{only.c_str()}) {
        if (nodgate::test::threadSanitized && runtime == std::string_view("browser")) {
            qInfo("No row for the browser: its guard cannot join a user namespace beside TSan's own thread.");
            continue;
        }
        QTest::newRow(runtime) << runtime;
    }
    nodgate::test::Home::containersByDefault = [] { return currentRuntime() == "container"; };
    nodgate::test::Home::equipForRow = [](std::map<std::string, std::string>& environment) {
        if (const auto* far = nodgate::test::FarSide::ofRow(currentRow())) {
            far->equip(environment);
        }
    };
}

/// The options of `nodgate run` for the current row, and then `more`.
inline std::vector<std::string> inRuntime(std::vector<std::string> more = {}) {
    if (currentRuntime() == "container") {
        more.insert(more.begin(), {"--image", nodgate::test::Podman::image});
    }
    if (const auto* far = nodgate::test::FarSide::ofRow(currentRow())) {
        const std::vector<std::string> options = far->options();
        more.insert(more.begin(), options.begin(), options.end());
    }
    more.insert(more.begin(), {"--runtime", currentRuntime()});
    return more;
}
