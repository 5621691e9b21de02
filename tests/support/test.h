#pragma once

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/json.h"

#include <QTemporaryDir>
#include <QTest>

#include <functional>
#include <memory>

namespace nodgate::test {

bool registerTest(const char* name, std::function<std::unique_ptr<QObject>()> make);
/// Runs the test class that the first argument names; the others go to Qt Test.
int runNamedTest(int argc, char** argv);

/// The path of a built program, such as "nodgate".
fs::path program(std::string_view name);
/// Cause and remedy of what `action` throws; empty where it throws nothing.
std::string errorOf(const std::function<void()>& action);

/// What is wrong, or nothing where `part` is in `text` exactly if it is `wanted`.
std::string checkPresence(std::string_view text, std::string_view part, bool wanted);

/// A folder that is removed with the object.
class TempDir {
public:
    fs::path path() const { return m_folder.path().toStdString(); }
    /// Writes a file below the folder, making its parents, and returns its path.
    fs::path write(const fs::path& name, std::string_view content, unsigned mode = 0644) const;

private:
    QTemporaryDir m_folder;
};

} // namespace nodgate::test

namespace QTest {
template <>
inline char* toString(const std::string& text) {
    return qstrdup(text.c_str());
}
template <>
inline char* toString(const nodgate::Json& value) {
    return qstrdup(value.dump().c_str());
}
} // namespace QTest

/// Registers a test class under the name of its file, without "_test.cpp".
#define NODGATE_TEST(Class, name)                                                                            \
    [[maybe_unused]] static const bool registered##Class =                                                   \
        nodgate::test::registerTest(name, [] { return std::unique_ptr<QObject>(new (Class)); });

/// Compares as std::string, so that literals and views may stand on either side.
#define COMPARE_TEXT(actual, expected) QCOMPARE(std::string(actual), std::string(expected))

#define VERIFY_PRESENCE(text, part, wanted)                                                                  \
    do {                                                                                                     \
        const std::string complaint = nodgate::test::checkPresence(text, part, wanted);                      \
        QVERIFY2(complaint.empty(), complaint.c_str());                                                      \
    } while (false)
#define VERIFY_CONTAINS(text, part) VERIFY_PRESENCE(text, part, true)
#define VERIFY_LACKS(text, part) VERIFY_PRESENCE(text, part, false)
