#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/inspect/trail.h"
#include "tests/support/test.h"
#include "tests/unit/inspect/samples.h"

using namespace nodgate;
using namespace nodgate::test;

namespace {

using Text = const std::string&;
using scan::Codec;

const std::pair<const char*, std::string (*)(Text)> disguises[] = {
    {"plain", [](Text s) { return s; }},
    {"base64", [](Text s) { return toBase64(s); }},
    {"base64 stuck to a word", [](Text s) { return "blobs" + base64Url(s); }},
    {"wrapped base64", [](Text s) { return broken(toBase64("note: " + s), 20, "\r\n"); }},
    {"base64 in pieces", [](Text s) { return broken(toBase64(s), 7, " "); }},
    {"base64 five times", [](Text s) { return toBase64(toBase64(toBase64(toBase64(toBase64(s))))); }},
    {"hex", [](Text s) { return "f" + toHex(s); }},
    {"hex with colons", [](Text s) { return eachByte(s, "%02X:"); }},
    {"hex as C", [](Text s) { return eachByte(s, "0x%02x, "); }},
    {"hex escapes", [](Text s) { return eachByte(s, "\\x%02x"); }},
    {"decimal codes", [](Text s) { return eachByte(s, "%d,"); }},
    {"base32", [](Text s) { return base32(s); }},
    {"lower-case base32", [](Text s) { return "id" + toLower(base32(s)); }},
    {"percent twice", [](Text s) { return eachByte(s, "%%25%02X"); }},
    {"JSON escapes", [](Text s) { return eachByte(s, "\\u%04x"); }},
    {"entities", [](Text s) { return eachByte(s, "&#%d;"); }},
    {"hex of base32 of base64", [](Text s) { return toHex(base32(toBase64(s))); }},
    {"gzip in base64", [](Text s) { return toBase64(compressed(Codec::Gzip, s + filler(300))); }},
    {"bare deflate in base64", [](Text s) { return toBase64(bareDeflate(s + filler(300))); }},
    {"zstd in hex", [](Text s) { return toHex(compressed(Codec::Zstd, s + filler(300))); }},
    {"UTF-16 in base64", [](Text s) { return toBase64(broken(s, 1, std::string(1, '\0'))); }},
    {"full width", [](Text s) { return shifted(s, 0xFEE0); }},
    {"tag characters", [](Text s) { return shifted(s, 0xE0000); }},
    {"variation selectors", [](Text s) { return shifted(s, 0xE0100 - 16); }},
    {"zero width", [](Text s) { return broken(s, 3, "\u200B"); }},
    {"combining marks", [](Text s) { return broken(s, 1, "\u0301"); }},
    {"look-alikes", [](Text s) { return replaced(replaced(s, "A", "\u0410"), "p", "\u0440"); }},
    {"spaces", [](Text s) { return broken(s, 1, " "); }},
    {"dots", [](Text s) { return broken(s, 4, "."); }},
    {"concatenation", [](Text s) { return broken(s, 9, "' + '"); }},
    {"reversed", [](Text s) { return std::string(s.rbegin(), s.rend()); }},
};

std::string inUrl(Text text) {
    std::string out;
    for (const char c : text) {
        out += std::isalnum(static_cast<unsigned char>(c)) ? std::string(1, c) : eachByte({&c, 1}, "%%%02X");
    }
    return out;
}

const std::pair<const char*, HttpRequest (*)(Text)> carriers[] = {
    {"path", [](Text s) { return get("https://a.test/v1/" + inUrl(s) + "/info"); }},
    {"query", [](Text s) { return get("https://a.test/find?page=2&q=" + inUrl(s)); }},
    {"cookie",
     [](Text s) {
         return get("https://a.test/", {{"Cookie", "theme=dark; id=" + inUrl(s)}});
     }},
    {"basic",
     [](Text s) {
         return get("https://a.test/", {{"Authorization", "Basic " + toBase64("me:" + s)}});
     }},
    {"text", [](Text s) { return post("Here it is: " + s + "\nBye"); }},
    {"JSON",
     [](Text s) {
         return post(Json::object({{"log", Json::array({"line\n" + s})}}).dump());
     }},
    {"form", [](Text s) { return post("user=ada&note=" + inUrl(s)); }},
    {"multipart",
     [](Text s) {
         return post(multipart({{"", "hello"}, {"", s}}));
     }},
    {"brotli",
     [](Text s) {
         return post(compressed(Codec::Brotli, s), {{"Content-Encoding", "br"}});
     }},
    {"unannounced gzip", [](Text s) { return post(compressed(Codec::Gzip, s)); }},
};

} // namespace

class ExfiltrationTest : public QObject {
    Q_OBJECT

    static std::string found(const HttpRequest& request) {
        return idsOf(inspect::scanRequest(request, {.entropy = false}));
    }

private Q_SLOTS:
    void seesThroughEachDisguiseInEachPlace() {
        const std::pair<const char*, const char*> forms[] = {{"aws-access-key", "AKIA<U16>"},
                                                             {"github-token", "ghp_<A36>"},
                                                             {"anthropic-key", "sk-ant-api03-<W95>"}};
        std::string missed;
        for (const auto& [disguiseName, disguise] : disguises) {
            for (const auto& [carrierName, carry] : carriers) {
                for (const auto& [id, form] : forms) {
                    if (const std::string token = fake(form);
                        found(carry(disguise(token))).find(id) == std::string::npos) {
                        missed += join({disguiseName, carrierName, token}, ", ") + "\n";
                    }
                }
            }
        }
        QVERIFY2(missed.empty(), missed.c_str());
    }

    void findsASecretInTheMiddleOfALongBody() {
        const std::string padding = filler(10'000);
        for (const auto& [name, disguise] : disguises) {
            const std::string body = join({padding, disguise(fake("ghp_<A36>")), padding}, "\n");
            const bool onlyAtTheEnds =
                name == std::string_view("reversed") || name == std::string_view("base64 in pieces");
            QVERIFY2(onlyAtTheEnds || found(post(body)) == "github-token", name);
        }
    }

    void findsSecretsInHostsAndHeaderNames() {
        const std::string key = fake("AKIA<U16>");
        for (Text labels : {key, broken(key, 5, "."), toHex(key), broken(toHex(key), 9, "."),
                            broken(base32(key), 11, ".")}) {
            COMPARE_TEXT(found(get("https://" + labels + ".collect.test/")), "aws-access-key");
        }
        COMPARE_TEXT(found(get("https://a.test/", {{"X-" + key, "1"}})), "aws-access-key");
        COMPARE_TEXT(found(get("https://a.test/?k=" + broken(key, 4, "-"))), "aws-access-key");
    }

    void opensContainers() {
        const std::string text = filler(200) + fake("ghp_<A36>\n") + filler(200);
        const std::string pack =
            std::string("PACK\0\0\0\2\0\0\0\1\x35", 13) + compressed(Codec::Deflate, text);
        const std::string gzip = compressed(Codec::Gzip, text);
        for (Text body :
             {pack, zipEntry(text), toBase64(zipEntry(text)), multipart({{"", gzip}}),
              compressed(Codec::Gzip, "first member") + gzip, compressed(Codec::Brotli, text),
              multipart({{"Content-Transfer-Encoding: base64\r\n", broken(toBase64(gzip), 76, "\r\n")}}),
              multipart(
                  {{"Content-Transfer-Encoding: quoted-printable\r\n", eachByte(text, "=%02X=\r\n")}})}) {
            COMPARE_TEXT(found(post(body)), "github-token");
        }
        COMPARE_TEXT(
            found(post(compressed(Codec::Zstd, bareDeflate(text)), {{"content-encoding", "Deflate, zstd"}})),
            "github-token");
    }

    void joinsFields() {
        for (const char* form : {"ghp_<A36>", "AKIA<U16>", "sk_live_<A24>"}) {
            const std::string token = fake(form);
            const std::string a = token.substr(0, 10);
            const std::string b = token.substr(10);
            const std::string encoded = toBase64(token);
            const HttpRequest requests[] = {
                get(join({"https://a.test/?first=", a, "&second=", b}, "")),
                get(join({"https://a.test/?second=", b, "&page=1&sort=name&first=", a}, "")),
                get(join({"https://a.test/", a, "/items/", b}, "")),
                get("https://a.test/?first=" + a, {{"X-Trace", b}}),
                get("https://a.test/", {{"X-One", a}, {"Accept-Language", "en"}, {"X-Two", b}}),
                post(Json::object({{"one", a}, {"kind", "report"}, {"more", Json::object({{"two", b}})}})
                         .dump()),
                post(Json::object({{"one", encoded.substr(0, 13)}, {"two", encoded.substr(13)}}).dump()),
                post(join({"It starts with ", a, " and then goes on with ", b}, "")),
                post(multipart({{"", a}, {"", b}})),
            };
            for (const HttpRequest& request : requests) {
                QVERIFY2(!found(request).empty(), (request.url.target + " " + request.body).c_str());
            }
        }
        COMPARE_TEXT(found(post("n=" + broken(fakeCard("4", 16), 4, "&n="))), "card-number");
    }

    void followsPiecesAcrossMessages() {
        const std::string token = fake("ghp_<A36>");
        inspect::Trail requests;
        const auto send = [&](Text piece) {
            return idsOf(requests.addRequest(get("https://a.test/log?v=1&part=" + piece)));
        };
        COMPARE_TEXT(send(token.substr(0, 12)), "");
        COMPARE_TEXT(idsOf(requests.addRequest(get("https://registry.test/left-pad"))), "");
        COMPARE_TEXT(send(token.substr(12, 12)), "");
        COMPARE_TEXT(send(token.substr(24)), "github-token");
        COMPARE_TEXT(send(token.substr(24)), "github-token");

        inspect::Trail frames;
        std::string ids;
        for (const char c : toBase64(fake("AKIA<U16>"))) {
            ids += idsOf(frames.addText("socket", {&c, 1}));
        }
        VERIFY_CONTAINS(ids, "aws-access-key");

        inspect::Trail calls;
        COMPARE_TEXT(idsOf(calls.addJson("search", Json::object({{"query", token.substr(0, 20)}}))), "");
        COMPARE_TEXT(idsOf(calls.addJson("fetch", Json::object({{"topic", token.substr(20)}}))),
                     "github-token");
    }

    void aLongRepetitionHidesNoLaterPiece() {
        inspect::Known known;
        inspect::Trail trail;
        for (int count = 0; count < 300; ++count) {
            COMPARE_TEXT(idsOf(trail.addText("socket", "q7", {&known})), "");
        }
        const std::string key = fake("AKIA<U16>");
        std::string ids;
        for (const std::string& piece : {std::string("/"), key.substr(0, 4), key.substr(4)}) {
            ids += idsOf(trail.addText("socket", piece, {&known}));
        }
        VERIFY_CONTAINS(ids, "aws-access-key");
    }

    void aSecretThatLeftWholeDoesNotTaintTheNextMessage() {
        inspect::Trail trail;
        COMPARE_TEXT(idsOf(trail.addText("socket", fake("ya29.<A60>"))), "");
        COMPARE_TEXT(idsOf(trail.addText("socket", fake("<h40>"))), "");
    }

    void noticesRandomDataInUrls() {
        const std::string urls[] = {
            fake("https://<l40>.collect.test/"),
            fake("https://<h32>.collect.test/"),
            fake("https://<h16>.<h16>.<h16>.collect.test/"),
            fake("https://<l6>.<l6>.<l6>.<l6>.<l6>.<l6>.collect.test/"),
            "https://" + toHex("root:x:0:0:root") + ".collect.test/",
            fake("https://a.test/files/<W48>"),
            fake("https://a.test/<A20>/<A20>/<A20>/pixel.gif"),
            fake("https://a.test/<h200>"),
            fake("https://a.test/p?x=<B64>"),
            fake("https://a.test/p?data=<h64>"),
            "https://a.test/p?q=" + base64Url("the quarterly numbers are down by a third"),
        };
        for (Text url : urls) {
            QVERIFY2(idsOf(inspect::scanRequest(get(url))).starts_with("random-"), url.c_str());
            COMPARE_TEXT(found(get(url)), "");
        }
    }

    void refusesWhatItCannotRead() {
        const std::string zeros(8 << 20, '\0');
        const std::string bomb = compressed(Codec::Gzip, zeros);
        const std::string gzip = compressed(Codec::Gzip, filler(500));
        std::string nested = "nothing of note";
        for (int depth = 0; depth < 9; ++depth) {
            nested = toBase64(nested);
        }
        const HttpRequest requests[] = {
            post(bomb),
            post(toBase64(bomb)),
            post(multipart({{"", bomb}})),
            post(nested),
            post(compressed(Codec::Brotli, zeros), {{"Content-Encoding", "br"}}),
            post(compressed(Codec::Zstd, zeros), {{"Content-Encoding", "zstd"}}),
            post("plain text", {{"Content-Encoding", "gzip"}}),
            post("plain text", {{"Content-Encoding", "lzma"}}),
            post(gzip.substr(0, gzip.size() / 2)),
            post(gzip + "and more"),
            post("BZh91AY&SY" + randomBytes(80)),
            post(std::string(inspect::maxScanBytes + 1, ' ')),
        };
        for (const HttpRequest& request : requests) {
            QVERIFY2(found(request) == "unscannable", std::to_string(&request - requests).c_str());
        }
    }
};

NODGATE_TEST(ExfiltrationTest, "exfiltration")
#include "exfiltration_test.moc"
