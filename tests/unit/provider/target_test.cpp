#include "core/base/text.h"
#include "runtimes/provider/target.h"
#include "runtimes/ssh/destination.h"
#include "tests/support/test.h"

#include <random>

using namespace nodgate;

class TargetTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void splitsSchemeAndPlace() {
        const auto target = provider::Target::parse("K8S://Prod/team-a");
        COMPARE_TEXT(target.scheme, "k8s");
        COMPARE_TEXT(target.place, "Prod/team-a");
        COMPARE_TEXT(provider::Target::parse("e2b://").text(), "e2b://");
    }

    void refusesWhatIsNoTarget() {
        for (const auto& [text, cause] :
             std::map<std::string, std::string>{{"", "SCHEME://"},
                                                {"host", "SCHEME://"},
                                                {"://host", "SCHEME://"},
                                                {"../x://host", "SCHEME://"},
                                                {"9p://host", "SCHEME://"},
                                                {"ssh://a b", "white space"},
                                                {"ssh://a\033[2J", "a<U+001B>[2J"},
                                                {"ssh://-oPort=1", "\"-\" after"},
                                                {"ssh://" + std::string(1024, 'a'), "longer than 1024"}}) {
            const std::string error = test::errorOf([&text = text] { provider::Target::parse(text); });
            VERIFY_CONTAINS(error, cause);
            VERIFY_CONTAINS(error, "Write ssh://HOST");
        }
    }

    void findsAddedProvidersButLetsNoneTakeOver() {
        const test::TempDir folder;
        const fs::path first = folder.write("a/nodgate-provider-lab", "", 0755);
        folder.write("b/nodgate-provider-lab", "", 0755);
        folder.write("b/nodgate-provider-ssh", "", 0755);
        folder.write("b/nodgate-provider-lab.bak", "", 0755);
        folder.write("b/nodgate-provider-plain", "", 0644);
        const std::string base = folder.path();
        const runtime::Environment user{{"PATH", base + "/missing:" + base + "/a:" + base + "/b"}};
        QVERIFY((provider::addedPrograms(user) == std::map<std::string, fs::path>{{"lab", first}}));
        COMPARE_TEXT(provider::programFor({"lab"}, user), first);
        COMPARE_TEXT(provider::programFor({"ssh"}, user).filename(), "nodgate-provider");
        VERIFY_CONTAINS(test::errorOf([&] { provider::programFor({"plain"}, user); }),
                        "put nodgate-provider-plain on your PATH");
    }

    void readsAnSshDestination() {
        for (const auto& [place, words] :
             std::map<std::string, std::string>{{"box", "box"},
                                                {"box.example/", "box.example"},
                                                {"me@box:2222", "-p 2222 -l me box"},
                                                {"me@corp.example@box", "-l me@corp.example box"},
                                                {"[::1]", "::1"},
                                                {"me@[::1]:22", "-p 22 -l me ::1"}}) {
            COMPARE_TEXT(join(ssh::Destination::parse(place).words(), " "), words);
        }
        for (const char* place : {"", "@box", "me@", "me@-v", "box:", "box:0", "box:65536", "box:ssh",
                                  "box/path", "::1", "[::1", "[::1]22", "[]", "$(id)", "`id`@box", "a;b"}) {
            VERIFY_CONTAINS(test::errorOf([&] { ssh::Destination::parse(place); }), "[USER@]HOST[:PORT]");
        }
        const std::string error = test::errorOf([] { ssh::Destination::parse("me:hunter2@box"); });
        VERIFY_CONTAINS(error, "password");
        VERIFY_LACKS(error, "hunter2");
    }

    void noDestinationHoldsAnOptionOrShellSyntax() {
        std::mt19937 random(8);
        const std::string letters = "ab1@@::[]-./$;'` %";
        int accepted = 0;
        for (int round = 0; round < 20'000; ++round) {
            std::string place(random() % 8, ' ');
            std::ranges::generate(place, [&] { return letters[random() % letters.size()]; });
            ssh::Destination found;
            if (test::errorOf([&] { found = ssh::Destination::parse(place); }).empty()) {
                ++accepted;
                QVERIFY2(!found.host.empty() && !found.host.starts_with('-') &&
                             !found.user.starts_with('-') &&
                             (found.user + found.host + found.port).find_first_of("/$;'` %[]") == place.npos,
                         place.c_str());
            }
        }
        QVERIFY(accepted > 500);
    }
};

NODGATE_TEST(TargetTest, "target")
#include "target_test.moc"
