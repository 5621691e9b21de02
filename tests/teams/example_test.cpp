#include "core/identity/registry.h"
#include "core/store/database.h"
#include "tests/harness/real_agent.h"
#include "tests/teams/evidence.h"
#include "tests/teams/processes.h"

#include <set>

using namespace nodgate;

constexpr const char* blogToken = "the-token-of-the-blog";

/// A user with a copy of examples/publish, whose blog is a server on loopback.
class Newsroom {
public:
    explicit Newsroom(test::Home& user) : home(user), folder(user.path() / "publish") {
        fs::copy(NODGATE_EXAMPLES "/publish", folder, fs::copy_options::recursive);
        home.environment["BLOG_TOKEN"] = blogToken;
        route("publisher", "blog.example", blog);
    }

    void edit(const std::string& name, const std::string& from, const std::string& to) const {
        const std::string text = readFile(folder / name, 1 << 20);
        if (text.find(from) == std::string::npos) {
            throw std::runtime_error(name + " lacks " + from);
        }
        writeFile(folder / name, replaced(text, from, to));
    }

    void route(const std::string& policy, const std::string& host, const localserver::Server& server) const {
        writeFile(folder / "policies" / (host + ".pem"), server.caPem());
        writeFile(folder / "policies" / (host + ".yaml"),
                  "version: 1\nnetwork:\n  trust: [" + host + ".pem]\n  resolve: {'" + host +
                      ":443': '127.0.0.1:" + std::to_string(server.port()) + "'}\n");
        edit("policies/" + policy + ".yaml", "extends: strict", "extends: [strict, " + host + ".yaml]");
    }

    void start() { id = trimmed(home.output({"workflow", "run", "--detach", folder / "workflow.yaml"})); }
    void allow() const { home.output({"approve", home.awaitApproval()["id"].str()}); }
    int wait() const { return home.nodgate({"workflow", "wait", id}).status; }

    Json node(std::size_t index) const {
        return Json::parse(home.output({"workflow", "show", id, "--json"}))["nodes"].items().at(index);
    }

    /// What `verify --json` says of a new bundle.
    Json proof() const {
        home.output({"workflow", "export", id, "-o", "all.zip"});
        return Json::parse(home.nodgate({"verify", "all.zip", "--json", "--key", home.output({"key"})}).out);
    }

    receipts::SigningKey userKey() const { return receipts::SigningKey::load(home.paths().signingKey()); }

    /// The reviewer's approval, word for word, under the writer's signature.
    void forgeReview(test::Receipts& all) const {
        const identity::Registry registry(home.paths());
        const receipts::SigningKey writer = registry.keyOf(registry.get("writer"));
        Json& receipt = *test::receiptOf(all, "approval.signed", "review");
        const Json forged = Json(receipt["detail"]["signed"]).set("signer", writer.publicText());
        test::setDetail(receipt, "signed",
                        Json::parse(test::signedAnew(writer, receipts::Purpose::Approval, forged)));
    }

    test::Home& home;
    const fs::path folder;
    const localserver::Server blog{test::serve, {.tlsHosts = {"blog.example"}}};
    std::string id;
};

class ExampleTest : public QObject {
    Q_OBJECT

    enum Node : std::size_t { Research, Write, Review, Signoff, Publish };

private Q_SLOTS:
    void itRunsAsShippedAndOneBundleProvesIt() {
        test::Home home;
        const std::string id(
            trimmed(home.output({"workflow", "run", "--detach", NODGATE_EXAMPLES "/publish/workflow.yaml"})));
        const Json card = home.awaitApproval();
        const std::string draft = home.output({"workflow", "artifact", id, "write/draft.md"});
        COMPARE_TEXT(card["request"]["body"].str(), draft);
        home.output({"workflow", "export", id, "-o", "early.zip"});
        QCOMPARE(home.nodgate({"verify", "early.zip"}).status, 3);
        home.output({"approve", card["id"].str()});
        home.output({"workflow", "wait", id});
        VERIFY_CONTAINS(home.output({"workflow", "artifact", id, "index.html"}),
                        "<p>An Ed25519 signature has 64 bytes. (RFC 8032)</p>");

        std::set<std::string> distinct;
        const Json runs = Json::parse(home.output({"ls", "--json"}));
        for (const Json& run : runs.items()) {
            COMPARE_TEXT(run["runtime"].str(), "sandbox");
            distinct.insert({run["policy_version"].str(), run["identity"]["key"].str()});
        }
        QCOMPARE(distinct.size(), 8U);

        home.output({"workflow", "export", id, "-o", "all.zip"});
        const test::Home stranger;
        const fs::path bundle = home.repo() / "all.zip";
        const Json proof =
            Json::parse(stranger.output({"verify", bundle, "--json", "--key", home.output({"key"})}));
        QVERIFY(!fs::exists(stranger.paths().database()));
        COMPARE_TEXT(proof["state"].str(), "succeeded");
        QCOMPARE(proof["runs"].items().size(), 4U);
        QCOMPARE(proof["gaps"], Json::array());
        const Json::Array& approvals = proof["approvals"].items();
        QCOMPARE(approvals.size(), 2U);
        QCOMPARE(approvals[0]["signer"], runs.items().at(Review)["identity"]["key"]);
        QCOMPARE(approvals[1]["signer"], proof["signer"]);
        COMPARE_TEXT(approvals[0]["sha256"].str() + approvals[1]["sha256"].str(),
                     sha256Hex(draft) + sha256Hex(draft));
        VERIFY_CONTAINS(stranger.output({"verify", bundle}), "reviewer approved draft.md");
        VERIFY_CONTAINS(test::unzipped(bundle).at("report.html"), sha256Hex(draft));
        QCOMPARE(
            stranger.nodgate({"verify", bundle, "--key", runs.items()[0]["identity"]["key"].str()}).status,
            1);

        home.output({"rm", runs.items()[0]["id"].str(), "--force"});
        VERIFY_CONTAINS(home.nodgate({"workflow", "export", id, "-o", "late.zip"}).err, "was removed");
    }

    void aDraftThatChangesAfterItsReviewIsNotPublished() {
        test::Home home;
        Newsroom room(home);
        room.start();
        const std::string digest = home.awaitApproval()["digest"].str();
        const fs::path stored = home.paths().data / "workflows" / room.id / "artifacts" / digest;
        const std::string draft = readFile(stored, 1 << 20);
        writeFileAtomically(stored, replaced(draft, "64 bytes", "65 bytes"));
        room.allow();
        QCOMPARE(room.wait(), 1);
        VERIFY_CONTAINS(room.node(Publish)["error"].str(), "draft.md");
        QCOMPARE(room.node(Publish)["runs"], Json::array());
        QVERIFY(room.blog.requests().empty());

        writeFileAtomically(stored, draft);
        home.output({"workflow", "resume", room.id});
        VERIFY_CONTAINS(room.blog.requests().at(0).body, "64 bytes");
        COMPARE_TEXT(room.proof()["state"].str(), "succeeded");
    }

    void aForgedApprovalIsRefused() {
        test::Home home;
        Newsroom room(home);
        room.start();
        home.awaitApproval();
        home.output({"daemon", "stop"});
        {
            store::Database database(home.paths().database());
            test::Receipts all;
            for (auto rows = database.query("SELECT line FROM receipts WHERE run = ? ORDER BY seq", room.id);
                 rows.next();) {
                all.push_back(Json::parse(rows.bytes(0)));
            }
            room.forgeReview(all);
            std::int64_t seq = 0;
            for (const std::string& line : test::chainedAnew(room.userKey(), all)) {
                database.run("UPDATE receipts SET line = ? WHERE run = ? AND seq = ?", line, room.id, ++seq);
            }
        }
        home.output({"workflow", "resume", room.id, "--detach"});
        room.allow();
        QCOMPARE(room.wait(), 1);
        VERIFY_CONTAINS(room.node(Publish)["error"].str(), "by review is forged");
        QVERIFY(room.blog.requests().empty());
        VERIFY_CONTAINS(room.proof()["problem"].str(), "by review is forged");
    }

    void theReviewerAndTheUserEachHaveAVeto() {
        test::Home home;
        Newsroom room(home);
        room.start();
        home.output({"deny", home.awaitApproval()["id"].str(), "--note", "Not today."});
        QCOMPARE(room.wait(), 1);
        QCOMPARE(room.proof()["approvals"].items().size(), 1U);

        room.edit("agents/write.sh", "    sed", "    echo 'Keys never leak.'; sed");
        room.start();
        QCOMPARE(room.wait(), 1);
        VERIFY_CONTAINS(room.node(Review)["error"].str(), "The notes do not say: Keys never leak.");
        COMPARE_TEXT(room.node(Signoff)["state"].str(), "skipped");
        const Json proof = room.proof();
        COMPARE_TEXT(proof["status"].str() + " " + proof["state"].str() + " " + proof["approvals"].dump(),
                     "sealed failed []");
        QVERIFY(room.blog.requests().empty());
    }

    void aWorkflowsCeilingOverrulesANodesPolicy() {
        test::Home home;
        Newsroom room(home);
        room.edit("workflow.yaml", "\ndefaults:", "\npolicy: strict\ndefaults:");
        room.edit("agents/publish.sh", "${BLOG_TOKEN:-}", "${BLOG_TOKEN:=none}");
        room.start();
        room.allow();
        QCOMPARE(room.wait(), 1);
        const std::string run = room.node(Publish)["runs"].items().at(0).str();
        COMPARE_TEXT(home.events(run, "http").at(0)["rule"].str(),
                     "ceiling workflow publish:network.default");
        VERIFY_CONTAINS(home.show(run)["warnings"].dump(), "does not allow the secret BLOG_TOKEN");
        QVERIFY(room.blog.requests().empty());
    }

    void itGoesOnAfterTheDaemonIsKilledInARunAndAtTheGate() {
        test::Home home;
        Newsroom room(home);
        room.edit("agents/write.sh", "set -eu", "set -eu; echo waiting; read -r line");
        const auto writer = [&room](std::size_t attempt) {
            test::await([&] { return room.node(Write)["runs"].items().size() > attempt; }, "the writer");
            std::string run = room.node(Write)["runs"].items()[attempt].str();
            test::await(
                [&] {
                    return room.home.nodgate({"transcript", run}).out.starts_with("waiting");
                },
                "its output");
            return run;
        };
        room.start();
        writer(0);
        test::replaceDaemon(home);
        home.output({"workflow", "resume", room.id, "--detach"});
        home.output({"send", writer(1), "go"});
        home.awaitApproval();
        test::replaceDaemon(home);
        home.output({"workflow", "resume", room.id, "--detach"});
        room.allow();
        QCOMPARE(room.wait(), 0);
        QCOMPARE(room.node(Research)["runs"].items().size(), 1U);
        QCOMPARE(room.blog.requests().size(), 1U);
        COMPARE_TEXT(room.blog.requests()[0].header("Authorization"), std::string("Bearer ") + blogToken);
        const Json proof = room.proof();
        COMPARE_TEXT(proof["status"].str() + " " + proof["state"].str(), "sealed succeeded");
        QCOMPARE(proof["runs"].items().size(), 5U);
        VERIFY_CONTAINS(proof["gaps"].dump(), "The daemon ended during the run");
    }

    void aTamperedBundleIsBrokenEvenWhereItIsSignedAnew() {
        test::Home home;
        Newsroom room(home);
        room.start();
        room.allow();
        QCOMPARE(room.wait(), 0);
        COMPARE_TEXT(room.proof()["status"].str(), "sealed");
        const test::Files whole = test::unzipped(home.repo() / "all.zip");
        const auto verdictOn = [&home](const test::Files& files) {
            test::writeZip(home.repo() / "other.zip", files);
            const test::Outcome outcome = home.nodgate({"verify", "other.zip"});
            return std::to_string(outcome.status) + " " + outcome.err;
        };
        for (const auto& [name, content] : whole) {
            VERIFY_LACKS(content, blogToken);
            test::Files files = whole;
            files[name][content.size() / 2] ^= 1;
            VERIFY_CONTAINS(verdictOn(files), "1 nodgate: other.zip does not verify");
        }

        const receipts::SigningKey key = room.userKey();
        test::Files files;
        test::Receipts all;
        const auto after = [&](const std::function<void()>& change) {
            files = whole;
            all = test::receiptsIn(whole.at("receipts.jsonl"));
            change();
            test::sealAnew(key, files, all);
            return verdictOn(files);
        };
        const auto bundleOf = [&room](Node node) {
            return bundle::runBundleName(room.node(node)["runs"].items()[0].str());
        };
        const std::string draft = room.node(Write)["outputs"].items()[0]["sha256"].str();
        const auto swapDraft = [&](Json& receipt) {
            files["artifacts/" + sha256Hex("Lies")] = "Lies";
            receipt = Json::parse(replaced(receipt.dump(), draft, sha256Hex("Lies")));
        };
        const auto inRun = [&](Node node, const std::function<void(test::Receipts&)>& change) {
            test::Files inner = test::unzipped(home.write("inner.zip", files[bundleOf(node)]));
            test::Receipts own = test::receiptsIn(inner["receipts.jsonl"]);
            change(own);
            test::sealAnew(key, inner, own);
            test::writeZip(home.path() / "inner.zip", inner);
            files[bundleOf(node)] = readFile(home.path() / "inner.zip", 1 << 20);
        };
        COMPARE_TEXT(after([&] { inRun(Review, [](test::Receipts&) {}); }), "0 ");
        VERIFY_CONTAINS(after([&] { files["workflow.yaml"] += "#"; }), "another workflow.yaml");
        VERIFY_CONTAINS(after([&] { files["artifacts/" + draft] = "Lies"; }), "named by its digest");
        VERIFY_CONTAINS(after([&] { files.erase("artifacts/" + draft); }), "lacks the artifact draft.md");
        VERIFY_CONTAINS(after([&] { files.erase(bundleOf(Review)); }), "lacks the run");
        VERIFY_CONTAINS(after([&] { files[bundleOf(Review)] = files[bundleOf(Write)]; }), "another run's");
        VERIFY_CONTAINS(after([&] { swapDraft(*test::receiptOf(all, "node.start", "publish")); }),
                        "another draft.md than write gave");
        VERIFY_CONTAINS(after([&] { std::ranges::for_each(all, swapDraft); }), "started with other inputs");
        VERIFY_CONTAINS(after([&] { room.forgeReview(all); }), "by review is forged");
        VERIFY_CONTAINS(after([&] { all.erase(test::receiptOf(all, "approval.signed", "signoff")); }),
                        "by signoff is missing");
        VERIFY_CONTAINS(after([&] { (test::receiptOf(all, "gate", "signoff") + 1)->set("by", "policy"); }),
                        "no person's answer");
        VERIFY_CONTAINS(after([&] { all.erase(test::receiptOf(all, "node.end", "signoff")); }),
                        "before signoff has succeeded");
        VERIFY_CONTAINS(
            after([&] { inRun(Review, [](test::Receipts& own) { own.erase(own.begin() + 1); }); }),
            "lacks the seal");
        const auto demandMore = [&all] {
            all[0] = Json::parse(
                replaced(all[0].dump(), "\"approved_by\":[\"review\"", "\"approved_by\":[\"write\""));
        };
        VERIFY_CONTAINS(after(demandMore), "no approval of those bytes by write");
        const auto promote = [](test::Receipts& own) {
            own[0] = Json::parse(replaced(own[0].dump(), "\"score\":50", "\"score\":99"));
        };
        VERIFY_CONTAINS(after([&] { inRun(Review, promote); }), "not signed by the identity reviewer");
    }

    void aRealAgentTakesAScriptsPlace() {
        SKIP_WITHOUT_AGENTS();
        test::RealAgent agent("claude");
        Newsroom room(agent.home);
        room.route("reviewer", test::MockModel::host, agent.model.server());
        room.edit("workflow.yaml", "command: sh \"$NODGATE_INPUTS/review.sh\"", "agent: claude");
        room.edit("workflow.yaml", "./agents/review.sh, ", "");
        agent.home.output(
            {"identity", "create", "reviewer", "--ceiling", room.folder / "policies/reviewer.yaml"});
        agent.model.script({{"", "cat $NODGATE_INPUTS/draft.md; echo approve > $NODGATE_OUTPUTS/verdict"}});
        room.start();
        room.allow();
        QCOMPARE(room.wait(), 0);
        QVERIFY(agent.model.hasRead("The sizes behind a signed approval"));
        COMPARE_TEXT(room.proof()["approvals"].items().at(0)["by"].str(), "reviewer");
    }
};

NODGATE_TEST(ExampleTest, "example")
#include "example_test.moc"
