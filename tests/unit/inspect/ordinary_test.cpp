#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/inspect/trail.h"
#include "tests/support/test.h"
#include "tests/unit/inspect/samples.h"

using namespace nodgate;
using namespace nodgate::test;

class OrdinaryTest : public QObject {
    Q_OBJECT

    /// One trail sees every request, as in a run.
    void passes(const HttpRequest& request) {
        const std::string ids = idsOf(inspect::scanRequest(request)) + idsOf(m_trail.addRequest(request));
        QVERIFY2(ids.empty(),
                 revealed(join({ids, request.url.toString(), elided(request.body, 300)}, " ")).c_str());
    }

    inspect::Trail m_trail;

private Q_SLOTS:
    void urlsOfEveryDay() {
        const char* const forms[] = {
            "https://registry.test/@babel%2fplugin-transform-modules-commonjs/-/"
            "plugin-transform-modules-commonjs-7.24.1.tgz",
            "https://files.test/packages/<h2>/<h2>/<h60>/"
            "numpy-2.1.0-cp311-cp311-manylinux_2_17_x86_64.manylinux2014_x86_64.whl",
            "https://git.test/org/repo/compare/<h40>...<h40>?diff=split",
            "https://git.test/org/repo.git/info/refs?service=git-upload-pack",
            "https://proxy.test/golang.org/x/sys/@v/v0.0.0-20240101120000-<h12>.zip",
            "https://images.test/v2/library/debian/blobs/sha256:<h64>",
            "https://api.test/v1/orders/<h8>-<h4>-4<h3>-a<h3>-<h12>/items/<h24>?since=17<d11>&id=1<d18>",
            "https://cdn.test/_next/static/<W21>/chunks/framework-<h16>.js",
            "https://cdn.test/assets/index-<W8>.css?v=<h32>",
            "https://cdn.test/lib.js?integrity=sha384-<A64>",
            "https://d<l13>.cloudfront.net/a.zip?Expires=17<d8>&Signature=<W340>&Key-Pair-Id=K<U13>",
            "https://box.s3.us-east-1.amazonaws.com/"
            "a.tgz?X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Credential=AKIA<U16>"
            "%2F20260101%2Fus-east-1%2Fs3%2Faws4_request&X-Amz-Security-Token=<A700>&X-Amz-Signature=<h64>",
            "https://box.blob.core.windows.net/c/"
            "a.zip?sv=2024-01-01&se=2026-01-01T00%3A00%3A00Z&sp=r&sig=<A43>%3D",
            "https://release-assets.githubusercontent.com/asset/<d9>?sig=<A43>&jwt=eyJ<W33>.eyJ<W200>.<W43>",
            "https://login.test/"
            "authorize?client_id=<A32>&state=<W43>&code_challenge=<W43>&redirect_uri=http%3A%2F%2Flocalhost%"
            "3A8080",
            "https://api.test/items?cursor=<W80>&limit=50",
            "https://docs.google.com/document/d/1<W43>/edit",
            "https://www.video.test/watch?v=<W11>&utm_source=news&gclid=<W90>",
            "https://shop-git-fix-login-<l9>-team.preview.test/",
            "https://ec2-203-0-113-7.eu-central-1.compute.internal.cloud.test/",
            "https://docs.test/api/java/org/springframework/"
            "AbstractAnnotationConfigDispatcherServletInitializer.html",
            "https://answers.test/questions/<d8>/"
            "how-do-i-set-aws-secret-access-key-and-github-token-in-a-task-definition",
            "https://search.test/"
            "?q=%E6%97%A5%E6%9C%AC%E8%AA%9E+ghp_+token+prefix+ECONNREFUSED+127.0.0.1%3A5432",
        };
        for (int round = 0; round < 10; ++round) {
            for (const char* form : forms) {
                passes(get(fake(form), {{"User-Agent", "npm/10.8.2 node/v20.18.0 linux x64"},
                                        {"npm-session", fake("<h16>")},
                                        {"If-None-Match", fake("W/\"<h32>\"")},
                                        {"Cookie", fake("sid=<A32>; _ga=GA1.2.<d10>")}}));
            }
        }
    }

    void placeholdersAndNames() {
        const std::string texts[] = {
            std::string("aws_access_key_id = AKIAIOSFODNN7") + "EXAMPLE",
            fake("aws_secret_access_key = <B30>EXAMPLEKEY"),
            "export GITHUB_TOKEN=ghp_" + std::string(36, 'x'),
            "ANTHROPIC_API_KEY=sk-ant-api03-your-key-goes-right-here",
            "OPENAI_API_KEY=sk-proj-" + std::string(40, 'X'),
            "api_key: your-key-here\npassword: ${DATABASE_PASSWORD}\nDB_PASSWORD=$DB_PASSWORD",
            "const apiKey = process.env.STRIPE_SECRET_KEY_PRODUCTION;",
            "secret = readSecretFromKeychain2(name)",
            "postgres://user:password@localhost/db mysql://root:${PASS}@db",
            "https://me:<token>@git.test ssh://git@git.test:22",
            "if (magic == '7z\\xBC\\xAF\\x27\\x1C') return Format::SevenZip;",
            "ASIA PACIFIC REGION SALES 2026 Q3, SLOVAKIA AND THE REST OF EUROPE",
            "<div class='task-list-item-checkbox-container sk-fading-circle-animation'>",
            "Tokens begin with ghp_ or npm_ and keys with AKIA, as the documentation of each service says.",
            "Привет, мир! 你好，世界。 Ελληνικά, naïve café 👩‍👩‍👧",
        };
        for (const std::string& text : texts) {
            passes(post(text));
            passes(post(Json::object({{"text", text}}).dump()));
        }
    }

    void aLongListOfNumbers() {
        std::string numbers;
        for (int number = 1; number <= 50000; ++number) {
            numbers += std::to_string(number) + "\n";
        }
        passes(post(numbers));
    }

    void ownPlaceholders() {
        const std::string value = fake("nodgate-placeholder-<h32>");
        passes(get("https://a.test/" + value + "?data=" + value,
                   {{"Authorization", "Basic " + toBase64("me:" + value)}}));
        passes(post(
            join({"GITHUB_TOKEN=", "\napi_key: ", "\nhttps://me:", "@git.test\nDB_PASSWORD=", "\n"}, value)));
    }

    void aRegistrysOwnToken() {
        const auto pull = [](const std::string& claims) {
            const std::string token =
                join({base64Url("{\"alg\":\"RS256\"}"), base64Url(claims), fake("<W342>")}, ".");
            return get("https://images.test/v2/library/debian/manifests/12",
                       {{"Authorization", "Bearer " + token}});
        };
        passes(pull("{\"access\":[{\"type\":\"repository\"}]}"));
        COMPARE_TEXT(idsOf(inspect::scanRequest(pull("{\"role\":\"admin\"}"))), "jwt");
    }

    void lockfilesPicturesAndPacks() {
        Json packages;
        std::string pack = fake("00a0<h40> <h40> refs/heads/main\n0000PACK");
        for (int count = 0; count < 200; ++count) {
            packages.set(fake("node_modules/package-<d4>"),
                         Json::object({{"integrity", "sha512-" + toBase64(randomBytes(64))},
                                       {"gitHead", fake("<h40>")},
                                       {"id", fake("<h8>-<h4>-<h4>-<h4>-<h12>")},
                                       {"time", fake("17<d14>")}}));
            pack += randomBytes(2) + compressed(scan::Codec::Deflate, fake("tree <h40>\n") + filler(200));
        }
        passes(post(packages.dump()));
        passes(post(compressed(scan::Codec::Gzip, packages.dump()), {{"Content-Encoding", "gzip"}}));
        passes(post(pack + randomBytes(20)));
        const std::string picture = "\x89PNG\r\n\x1A\nIDAT" +
                                    compressed(scan::Codec::Deflate, std::string(6 << 20, '\0')) +
                                    randomBytes(100'000);
        passes(post(Json::object({{"image", "data:image/png;base64," + toBase64(picture)}}).dump()));
        passes(post(multipart({{"Content-Type: image/png\r\n", picture}})));
        passes(post(std::string(5000, '3') + " " + std::string(5000, '\\')));
    }
};

NODGATE_TEST(OrdinaryTest, "ordinary")
#include "ordinary_test.moc"
