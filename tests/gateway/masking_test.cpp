#include "core/base/digest.h"
#include "core/gateway/container.h"
#include "tests/gateway/samples.h"
#include "tests/support/loose_json.h"
#include "tests/support/test.h"

using namespace nodgate;

class GatewayMaskingTest : public QObject {
    Q_OBJECT

    static gateway::Mask noSecrets() { return {Masker(), {}}; }

    /// As docker's API describes it.
    static Json inspected() {
        return test::looseJson(
            "{'Id':'0123456789abcdef','Name':'/api','Path':'redis',"
            "'Args':['--requirepass','tiger9','--db-token=lion77'],"
            "'State':{'Status':'running','Running':true},"
            "'Mounts':[{'Type':'bind','Source':'/home/me/app','Destination':'/app'}],"
            "'Config':{'Image':'redis:7','Labels':{'com.example.api-key':'zebra5'},"
            "'Env':['PIN_PASSWORD=7x','LEVEL=debug','AUTH_ENABLED=true','DB_PASSWORD_FILE=/run/secrets/db',"
            "'URL=redis:\\/\\/u:otter3@db/0','OPTS=-Ddb.password=moose4 -Xmx1g']}}");
    }

private Q_SLOTS:
    void namesAreReadAsWords() {
        for (const char* name :
             {"PGPASSWORD", "MYSQL_PWD", "apiKey", "GH_TOKEN", "--requirepass", "SENTRY_DSN", "KEY2"}) {
            QVERIFY2(gateway::namesSecret(name), name);
        }
        for (const char* name :
             {"PATH", "PWD", "OLDPWD", "KEYBOARD", "GIT_AUTHOR_NAME", "TOKENIZERS", "BYPASS", ""}) {
            QVERIFY2(!gateway::namesSecret(name), name);
        }
    }

    void detailsKeepSettingsAndLoseSecrets() {
        const gateway::Container container(inspected());
        const gateway::Mask mask = container.masking(noSecrets());
        const Json details = container.details(mask);
        COMPARE_TEXT(details["name"].str() + " " + details["id"].str(), "api 0123456789ab");
        for (const char* secret : {"tiger9", "lion77", "zebra5", "7x", "otter3", "moose4", "/home/me"}) {
            VERIFY_LACKS(details.dump(), secret);
        }
        for (const char* setting :
             {"debug", "\"AUTH_ENABLED\":\"true\"", "/run/secrets/db", "-Xmx1g", "@db/0"}) {
            VERIFY_CONTAINS(details.dump(), setting);
        }
        COMPARE_TEXT(mask.text("PIN_PASSWORD=7x then 7x, true, tiger9"),
                     "PIN_PASSWORD=[masked] then 7x, true, [masked]");
        COMPARE_TEXT(mask.word("PIN_PASSWORD=;rm"), "PIN_PASSWORD=;rm");
    }

    void aContainerThatReachesTheEngineRunsNothing() {
        const auto obstacle = [](const char* key, const std::string& value) {
            return gateway::Container(inspected().set(key, test::looseJson(value)))
                .obstacleToCommands({"/run/user/7/podman/podman.sock", "/home/me/.local/share/nodgate"});
        };
        COMPARE_TEXT(obstacle("HostConfig", "{'PidMode':'private'}"), "");
        VERIFY_CONTAINS(obstacle("HostConfig", "{'Privileged':true}"), "privileged");
        VERIFY_CONTAINS(obstacle("HostConfig", "{'PidMode':'host'}"), "processes");
        VERIFY_CONTAINS(obstacle("State", "{'Running':true,'Paused':true}"), "not running");
        for (const std::string source :
             {"/", "/run/user/", "/x/docker.sock", "/home/me", "/home/me/.local/share/nodgate/runs"}) {
            VERIFY_CONTAINS(obstacle("Mounts", "[{'Source':'" + source + "'}]"), "engine's socket");
        }
    }

    void noValueSurvivesInAnyText() {
        std::mt19937 random(88);
        for (int round = 0; round < 400; ++round) {
            gateway::Mask mask = noSecrets();
            std::vector<std::string> values(3);
            std::string text;
            for (std::string& value : values) {
                for (unsigned left = 4 + random() % 12; left > 0; --left) {
                    value += test::anyOf(random, {"q", "z", "Z", "7", "\"", "\\", "é", "$", "="});
                }
                mask.learn("A_SECRET", value);
            }
            for (int piece = 0; piece < 8; ++piece) {
                text += test::anyOf(random, values) +
                        test::anyOf(random, {"", " ", "\n", "\xff", "A_SECRET=", "{\""});
            }
            const std::string shown = mask.text(text);
            for (const std::string& value : values) {
                VERIFY_LACKS(shown, value);
            }
        }
    }

    void encodedAndPartialValuesAreMaskedToo() {
        const std::string value = "k8Vd2-plum-Qx91-fern-Lm";
        gateway::Mask mask = noSecrets();
        mask.learn("TOKEN", value);
        mask.learn("POSTGRES_PASSWORD", "postgres");
        COMPARE_TEXT(mask.text("POSTGRES_USER is postgres"), "POSTGRES_USER is [masked]");
        mask.learn("TLS_KEY", "first-line\nsecond-line");
        VERIFY_LACKS(mask.text("got " + toBase64(value)), toBase64(value).substr(0, 12));
        VERIFY_LACKS(mask.text("got " + toHex(value)), toHex(value).substr(0, 12));
        COMPARE_TEXT(mask.text("> second-line"), "> [masked]");
    }

    void anAnswerThatCannotBeReadIsRefusedUnquoted() {
        const std::string error = test::errorOf([] { gateway::Container::listFrom("[{\"Env\":\"hunter22"); });
        VERIFY_CONTAINS(error, "no list of containers");
        VERIFY_LACKS(error, "hunter22");
        const auto links = [](const std::string& text) {
            return gateway::readLinks(replaced(text, "|", std::string(1, '\0'))).value_or("none");
        };
        QCOMPARE(links("/a|b\n\n|/c||/d|\xff\n|end"), test::looseJson("{'/a':'b\\n','/c':'','/d':''}"));
        QCOMPARE(links("/a|b\n|"), Json("none"));
        QCOMPARE(links("/a|end"), Json("none"));
    }
};

NODGATE_TEST(GatewayMaskingTest, "masking")
#include "masking_test.moc"
