#include "core/bundle/workflow_report.h"
#include "core/bundle/zip_reader.h"
#include "tests/report/reader.h"

using namespace nodgate;

class PageTest : public QObject {
    Q_OBJECT

    /// Text that names its field, and would run and load something if it were taken for markup.
    std::string hostile(const std::string& field, bool brief = false) {
        // The brief form fits the name of a run or a file.
        const std::string markup =
            brief ? "\"><img src=i onerror=alert(1)>&lt;"
                  : "'\"></title></pre></table><script>alert(1)</script><img src=i onerror=alert(2)>"
                    "<link rel=stylesheet href=s><iframe src=f></iframe>&lt;<!--";
        m_expected.push_back(field + markup + "<U+202E>x");
        return field + markup + "\xE2\x80\xAEx";
    }

    Json hostileFields(const std::string& owner, std::initializer_list<const char*> keys) {
        Json object = Json::object();
        for (const char* key : keys) {
            object.set(key, hostile(owner + key));
        }
        return object;
    }

    /// Receipts with text in each place that a report shows.
    void addHostileReceipts(auto& report) {
        report.addReceipt(hostileFields("receipt.", {"kind", "summary", "rule", "by"})
                              .set("seq", 1)
                              .set("time", "T<img src")
                              .set("detail", hostileFields("receipt.", {"note"})));
        report.addReceipt(hostileFields("receipt.", {"verdict"}).set("seq", 2));
        report.addReceipt(hostileFields("result.", {"summary"})
                              .set("kind", "result")
                              .set("detail", Json::object({{"decision", 2}})));
    }

    static std::string reportIn(const fs::path& file) {
        const bundle::ZipReader zip(file);
        std::string html;
        zip.read(zip.entries().at("report.html"), [&html](std::string_view bytes) { html += bytes; });
        return html;
    }

    /// Once as a reader gets it, and once with only the escaping to protect them.
    void expectOnlyText(const std::string& html) {
        const std::set<std::string> tags{"html",  "head",    "meta",  "style", "title", "body", "h1",
                                         "h2",    "p",       "b",     "code",  "pre",   "span", "div",
                                         "small", "section", "table", "tbody", "tr",    "th",   "td"};
        const std::set<std::string> attributes{"charset", "class", "content", "http-equiv", "lang", "name"};
        for (const bool policy : {true, false}) {
            const test::Reading page = m_reader->read(html, policy);
            QCOMPARE(page.scripts + page.dialogs, 0);
            QCOMPARE(page.requests.size(), 0);
            COMPARE_TEXT(join(page.complaints, " "), "");
            QVERIFY(std::ranges::includes(tags, page.tags));
            QVERIFY(std::ranges::includes(attributes, page.attributes));
            VERIFY_CONTAINS(page.title, m_expected.front());
            for (const std::string& text : m_expected) {
                VERIFY_CONTAINS(page.text, text);
            }
        }
    }

    std::optional<test::Reader> m_reader;
    std::vector<std::string> m_expected; ///< As a reader should see each text. The first is the name.

private Q_SLOTS:
    void initTestCase() { m_reader.emplace(); }
    void init() { m_expected.clear(); }
    void cleanupTestCase() { m_reader.reset(); }

    void thePagesPolicyStopsMarkupThatTheReaderWouldOtherwiseNotice() {
        const std::string html = replaced(bundle::Html::text("HERE").page("Control"), "HERE", hostile("raw"));
        const test::Reading bare = m_reader->read(html, false);
        QCOMPARE(bare.dialogs, 2);
        QVERIFY(bare.scripts > 0 && bare.tags.contains("img") && bare.attributes.contains("onerror"));
        for (const char* file : {"/i", "/s", "/f"}) {
            QVERIFY2(std::ranges::any_of(bare.requests,
                                         [file](const std::string& url) { return url.ends_with(file); }),
                     file);
        }

        const test::Reading guarded = m_reader->read(html, true);
        QCOMPARE(guarded.dialogs,
                 0); // The frame that was blocked shows an error page, with scripts of its own.
        VERIFY_CONTAINS(join(guarded.complaints, " "), "default-src 'none'");
    }

    void anExportedRunShowsItsTextAsText() {
        test::Home home;
        const std::string name = hostile("name", true);
        const fs::path repo = home.path() / hostile("repo", true);
        test::git(home.path(), {"clone", "-q", "project", repo});
        const fs::path policy = home.write(hostile("policy", true) + ".yaml",
                                           "version: 1\ncommands: {rules: [{match: touch, verdict: ask}]}\n");
        const std::string script = "echo \"$1\" >notes; touch \"$2\"; true";
        const std::string id(trimmed(home.output(
            {"run", "--detach", "--name", name, "--task", hostile("task"), "--repo", repo, "--policy", policy,
             "--", "sh", "-c", script, "sh", hostile("line"), hostile("word", true)})));
        home.output({"deny", home.awaitApproval()["id"].str(), "--note", hostile("note")});
        home.output({"wait", id});
        home.output({"export", id, "-o", home.path() / "run.zip"});
        m_expected.push_back("+" + m_expected[4]); // The line of the patch.
        expectOnlyText(reportIn(home.path() / "run.zip"));
    }

    void anExportedWorkflowShowsItsTextAsText() {
        const test::Home home;
        const std::string name = hostile("name", true);
        const Json nodes = Json::object(
            {{"make", Json::object({{"command", "echo made >$NODGATE_OUTPUTS/draft"}, {"outputs", "draft"}})},
             {"consent", Json::object({{"gate", hostile("question")}, {"inputs", "make/draft"}})}});
        const fs::path file =
            home.write("flow.yaml", Json::object({{"version", 1}, {"name", name}, {"nodes", nodes}}).dump());
        const std::string id(trimmed(home.output({"workflow", "run", file, "--detach"})));
        home.output({"deny", home.awaitApproval()["id"].str(), "--note", hostile("note")});
        QCOMPARE(home.nodgate({"workflow", "wait", id}).status, 1);
        home.output({"workflow", "export", id, "-o", home.path() / "flow.zip"});
        expectOnlyText(reportIn(home.path() / "flow.zip"));
    }

    // The daemon lets no such text into most fields, so these two give the report its records directly.
    void everyFieldOfARunIsText() {
        Json record = hostileFields("run.", {"name", "id", "task", "runtime", "agent", "command", "repo",
                                             "policy", "policy_version", "state", "error"});
        record.set("identity", hostileFields("identity.", {"name", "key"}))
            .set("controls", Json::Array{hostileFields("control.", {"title", "level", "detail"})})
            .set("warnings", Json::strings({hostile("warning")}));
        bundle::Report report;
        addHostileReceipts(report);
        report.addReceipt(hostileFields("screenshot.", {"summary"})
                              .set("seq", 4)
                              .set("kind", "screenshot")
                              .set("detail", hostileFields("screenshot.", {"file"})));
        const std::string patch =
            join({"diff " + hostile("file"), "--- " + hostile("old"), "@@ " + hostile("hunk"),
                  "+" + hostile("added"), "-" + hostile("removed"), " " + hostile("kept")},
                 "\n");
        expectOnlyText(report.html(record, hostile("key"), patch));
    }

    void everyFieldOfAWorkflowIsText() {
        Json record = hostileFields("workflow.", {"name", "id", "state", "error"});
        bundle::WorkflowReport report;
        addHostileReceipts(report);
        const Json signature = hostileFields("signed.", {"node", "by", "signer", "artifact", "sha256"});
        report.addReceipt(Json::object(
            {{"seq", 4}, {"kind", "approval.signed"}, {"detail", Json::object({{"signed", signature}})}}));
        const Json run = hostileFields("run.", {"id", "runtime"})
                             .set("policy_version", "<img src=v>")
                             .set("identity", hostileFields("identity.", {"name", "tier"}));
        report.addRun(run);
        const Json node =
            hostileFields("node.", {"name", "state", "error"})
                .set("needs", Json::strings({hostile("need")}))
                .set("runs", Json::strings({run["id"].str(), hostile("absent")}))
                .set("inputs", Json::Array{hostileFields("input.", {"name"}).set("sha256", "<img src=d>")})
                .set("outputs", Json::Array{hostileFields("output.", {"name"})});
        expectOnlyText(report.html(record.set("nodes", Json::Array{node}), hostile("key")));
    }
};

NODGATE_TEST(PageTest, "page")
#include "page_test.moc"
