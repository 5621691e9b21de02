#include "core/model/url.h"
#include "tests/support/test.h"
#include "tests/unit/policy/samples.h"

using namespace nodgate;

class UrlTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void canonicalisesTheHostAndKeepsTheTarget() {
        for (const auto& [text, canonical] : std::vector<std::pair<std::string, std::string>>{
                 {"HTTPS://API.Test.:443/A/../%2fb?Q=1#part", "https://api.test/A/../%2fb?Q=1"},
                 {"http://a.test", "http://a.test/"},
                 {"http://a.test:443?x", "http://a.test:443/?x"},
                 {"https://a.test#@b.test/", "https://a.test/"},
                 {"https://a.test/@scope%2fname", "https://a.test/@scope%2fname"},
                 {"http://[0:0::1]:81/", "http://[::1]:81/"},
                 {"http://[2001:DB8::A]/", "http://[2001:db8::a]/"}}) {
            COMPARE_TEXT(Url::parse(text).toString(), canonical);
        }
        COMPARE_TEXT(Url::parse("http://a.test/p?q=/x").path(), "/p");
    }

    void readsEverySpellingOfAnAddress() {
        for (const char* host : {"127.1", "127.0.1", "2130706433", "0x7f000001", "0X7F.1", "0177.0.0.01",
                                 "127.0.0.1.", "[::ffff:127.0.0.1]", "[::FFFF:7f00:1]"}) {
            COMPARE_TEXT(Endpoint::parse(host, 80).toString(), "127.0.0.1:80");
        }
        for (const char* text : {"", "a.test", "1.2.3.4 x", "1.2.3.256", "face", "[::1]"}) {
            QVERIFY2(!IpAddress::parse(text), text);
        }
    }

    void refusesWhatParsersDisagreeOn() {
        for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
                 {"/relative", "http://"},
                 {"ftp://a.test/", "http://"},
                 {"http:///x", "not a valid name"},
                 {"http://a.test@b.test/", "user name"},
                 {"http://a.test\\.b.test/", "backslash"},
                 {"http://a.test/a b", "space"},
                 {"http://a.test/\r\nX:1", "control"},
                 {std::string("http://a.test\0.b.test/", 22), "control"},
                 {"http://bücher.test/", "punycode"},
                 {"http://a..test/", "not a valid name"},
                 {"http://a.test../", "not a valid name"},
                 {"http://%61.test/", "not a valid name"},
                 {"http://" + std::string(64, 'a') + ".test/", "not a valid name"},
                 {"http://a.test:/", "port"},
                 {"http://a.test:0/", "port"},
                 {"http://a.test:65616/", "port"},
                 {"http://a.test:+80/", "port"},
                 {"http://1.2.3.4.5/", "IPv4"},
                 {"http://4294967297/", "IPv4"},
                 {"http://127.0.0.08/", "IPv4"},
                 {"http://::1/", "brackets"},
                 {"http://[::1/", "IPv6"},
                 {"http://[::1]x/", "IPv6"},
                 {"http://[1.2.3.4]/", "IPv6"},
                 {"http://[fe80::1%25eth0]/", "zone"}}) {
            VERIFY_CONTAINS(test::errorOf([url = text] { Url::parse(url); }), cause);
        }
        VERIFY_CONTAINS(test::errorOf([] { Endpoint::parse("a.test"); }), "no port");
        VERIFY_LACKS(test::errorOf([] { Url::parse("http://me:hunter2@a.test/"); }), "hunter2");
    }

    void tellsPrivateFromPublic() {
        for (const char* text : {"0.0.0.0",
                                 "10.255.255.255",
                                 "100.64.0.0",
                                 "100.127.255.255",
                                 "127.9.9.9",
                                 "169.254.0.1",
                                 "172.16.0.0",
                                 "172.31.255.255",
                                 "192.168.1.1",
                                 "198.19.0.1",
                                 "224.0.0.1",
                                 "255.255.255.255",
                                 "::",
                                 "::1",
                                 "::10.0.0.1",
                                 "fd00::1",
                                 "fe80::1%lo",
                                 "ff02::1",
                                 "64:ff9b::a00:1",
                                 "64:ff9b:1::1",
                                 "2001::1",
                                 "2002:7f00:1::",
                                 "2001:db8::1",
                                 "::ffff:10.0.0.1",
                                 "168.63.129.16"}) {
            QVERIFY2(IpAddress::parse(text).value().isPrivate(), text);
        }
        for (const char* text : {"9.255.255.255", "11.0.0.0", "100.63.255.255", "100.128.0.0",
                                 "172.15.255.255", "172.32.0.0", "223.255.255.255", "2600::1", "2001:200::1",
                                 "64:ff9b::b00:1", "2002:b00:1::", "::ffff:11.0.0.1"}) {
            QVERIFY2(!IpAddress::parse(text).value().isPrivate(), text);
        }
    }

    void whatItAcceptsReadsBackTheSame() {
        std::mt19937 random(1);
        const std::vector<std::string> pieces{"a",     "B", ".", "1", "0x", ":", "80", "[", "]",
                                              "[::1]", "/", "?", "#", "@",  "%", "\\", "-"};
        int accepted = 0;
        for (int round = 0; round < 10'000; ++round) {
            Url url;
            if (test::errorOf([&] {
                    url = Url::parse("http://" + test::randomText(random, pieces, 6));
                }).empty()) {
                const Url again = Url::parse(url.toString());
                QVERIFY2(again.endpoint == url.endpoint && again.target == url.target,
                         url.toString().c_str());
                ++accepted;
            }
        }
        QVERIFY(accepted > 500);
    }
};

NODGATE_TEST(UrlTest, "url")
#include "url_test.moc"
