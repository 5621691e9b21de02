#pragma once

#include <QTest>

/// Runs every test function of the class once in each runtime. Call it from initTestCase_data().
inline void addRuntimeRows() {
    QTest::addColumn<QString>("runtime");
    QTest::newRow("sandbox") << "sandbox";
    QTest::newRow("host") << "host";
}

/// The options of `nodgate run` for the current row, and then `more`.
inline std::vector<std::string> inRuntime(std::vector<std::string> more = {}) {
    QFETCH_GLOBAL(QString, runtime);
    more.insert(more.begin(), {"--runtime", runtime.toStdString()});
    return more;
}
