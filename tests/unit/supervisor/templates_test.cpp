#include "core/templates/templates.h"
#include "tests/support/test.h"

using namespace nodgate;

class TemplatesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void areKeptUpToTheirLimits() {
        const test::TempDir home;
        const Templates templates(Paths::under(home.path()));
        const auto refusal = [&templates](const std::string& name, std::size_t taskBytes) {
            return test::errorOf([&] {
                templates.save(name, Json::object({{"task", std::string(taskBytes, 't')}}));
            });
        };
        const std::string longest(200, 'n');
        VERIFY_CONTAINS(refusal(longest + "n", 1), "1 to 200 bytes");
        COMPARE_TEXT(refusal(longest, 1), "");

        const fs::path file = Paths::under(home.path()).config / "templates.json";
        const std::size_t room = (8 << 20) - fs::file_size(file) + 1;
        COMPARE_TEXT(refusal(longest, room), "");
        VERIFY_CONTAINS(refusal(longest, room + 1), "limit of 8 MiB");
        QCOMPARE(templates.named(longest)["task"].str().size(), room);
    }
};

NODGATE_TEST(TemplatesTest, "templates")
#include "templates_test.moc"
