#include "core/policy/policy.h"
#include "core/supervisor/approval_queue.h"
#include "tests/support/test.h"

#include <map>
#include <random>
#include <set>

using namespace nodgate;
using namespace nodgate::supervisor;

class ApprovalQueueTest : public QObject {
    Q_OBJECT

    test::TempDir m_folder;
    std::unique_ptr<grants::Book> m_book;
    std::unique_ptr<ApprovalQueue> m_queue;
    std::multimap<std::int64_t, Answer> m_answers;

    Question question(std::int64_t id, const std::string& host, const std::string& run = "r",
                      const std::string& rule = "network.default") {
        const Json request = Json::object(
            {{"kind", "http"}, {"method", "GET"}, {"url", "https://a/"}, {"host", host}, {"rule", rule}});
        return {.run = run,
                .id = id,
                .host = host,
                .rule = rule,
                .digest = std::to_string(id),
                .claim = grants::claimOf(request, {}),
                .expiresMs = 1000 + id,
                .settle = [this, id](const Answer& answer) { m_answers.emplace(id, answer); }};
    }

    std::string firstId() const { return m_queue->toJson().items().at(0)["id"].str(); }

    std::size_t allowFirst(grants::Scope scope) {
        m_book->add(m_queue->offer(firstId(), scope));
        return m_queue->answer(firstId(), {.verdict = Verdict::Allow, .by = "user", .scope = scope});
    }

    bool granted(const Question& asked) { return !m_queue->useGrants(asked, 0).empty(); }

private Q_SLOTS:
    void init() {
        fs::remove(m_folder.path() / "grants.json");
        m_book = std::make_unique<grants::Book>(m_folder.path() / "grants.json", [] {});
        m_queue = std::make_unique<ApprovalQueue>(*m_book, [] {});
        m_answers.clear();
    }

    void onceReleasesOnlyTheRequestShown() {
        m_queue->ask(question(1, "a:443"));
        m_queue->ask(question(2, "a:443"));
        const std::string id = firstId();
        QCOMPARE(m_queue->answer(id, {.verdict = Verdict::Allow}), 1U);
        QVERIFY(m_answers.contains(1) && !m_answers.contains(2));
        VERIFY_CONTAINS(test::errorOf([&] { m_queue->answer(id, {.verdict = Verdict::Allow}); }),
                        "no approval");
        QVERIFY(!granted(question(3, "a:443")));
    }

    void aRequestThatLeavesTakesItsIdAlong() {
        m_queue->ask(question(1, "a:443"));
        m_queue->ask(question(2, "a:443"));
        const std::string id = firstId();
        m_queue->withdraw("r", 1);
        VERIFY_CONTAINS(test::errorOf([&] { m_queue->answer(id, {.verdict = Verdict::Allow}); }),
                        "no approval");
        VERIFY_CONTAINS(test::errorOf([&] { m_queue->answer(firstId(), {.verdict = Verdict::Allow}, "1"); }),
                        "another request");
        QVERIFY(m_answers.empty());
    }

    void aGrantCoversOneRunHostAndRule() {
        m_queue->ask(question(1, "a:443"));
        allowFirst(grants::Scope::Run);
        QVERIFY(granted(question(2, "a:443")));
        QVERIFY(!granted(question(2, "a:8443")));
        QVERIFY(!granted(question(2, "a:443", "other")));
        QVERIFY(!granted(question(2, "a:443", "r", "network.rules[0]")));
        m_queue->forget("r");
        QVERIFY(!granted(question(2, "a:443")));
    }

    void aNewGrantReleasesWhatItCoversInOtherRuns() {
        m_queue->enrol({"r", {"/a"}});
        m_queue->enrol({"same", {"/a"}});
        m_queue->enrol({"elsewhere", {"/b"}});
        m_queue->enrol({"narrowed", {"/a"}, true});
        std::int64_t id = 0;
        for (const char* run : {"r", "r", "same", "elsewhere", "narrowed"}) {
            m_queue->ask(question(++id, "a:443", run));
        }
        QCOMPARE(allowFirst(grants::Scope::Repo), 3U);
        COMPARE_TEXT(m_answers.find(2)->second.by, "user");
        COMPARE_TEXT(m_answers.find(3)->second.by, "grant");
        QCOMPARE(m_book->toJson().items().at(0)["uses"].integer(), 3);

        const Json narrowed = m_queue->toJson().items().at(1);
        QCOMPARE(narrowed["scopes"].items().size(), 1U);
        VERIFY_CONTAINS(test::errorOf([&] { m_queue->offer(narrowed["id"].str(), grants::Scope::Time); }),
                        "threat level");
    }

    void differentCommandsNeverShareAnApproval() {
        std::int64_t id = 0;
        for (const char* digest : {"one", "other", "one"}) {
            Question asked = question(++id, "");
            asked.kind = "command";
            asked.digest = digest;
            asked.claim = grants::claimOf(Json::object({{"kind", "command"},
                                                        {"rule", "commands.default"},
                                                        {"matches", Json::array({"git push"})}}),
                                          {});
            m_queue->ask(std::move(asked));
        }
        QCOMPARE(m_queue->toJson().items().size(), 2U);
        QCOMPARE(allowFirst(grants::Scope::Run), 3U);
    }

    void aDenialGrantsNothing() {
        m_queue->ask(question(1, "a:443"));
        m_queue->answer(firstId(), {.verdict = Verdict::Deny, .scope = grants::Scope::Run});
        QVERIFY(!granted(question(2, "a:443")));
    }

    void eachRequestHasItsOwnDeadline() {
        m_queue->ask(question(1, "a:443"));
        m_queue->ask(question(5, "a:443"));
        m_queue->expire(1001);
        QCOMPARE(m_answers.size(), 1U);
        QCOMPARE(m_answers.find(1)->second.verdict, Verdict::Deny);
        QCOMPARE(m_queue->nextExpiry().value(), 1005);
    }

    void oneRunCannotBuryTheQueue() {
        for (std::int64_t id = 0; std::cmp_less_equal(id, ApprovalQueue::mostApprovalsOfARun); ++id) {
            m_queue->ask(question(id, "h" + std::to_string(id) + ":443"));
        }
        m_queue->ask(question(500, "a:443", "other"));
        QCOMPARE(m_answers.size(), 1U);
        QCOMPARE(m_answers.begin()->second.verdict, Verdict::Deny);
        QVERIFY(m_queue->waits("other"));
    }

    void everyQuestionIsSettledOnceAndAllowedOnlyIfShown() {
        std::mt19937 random(4);
        std::set<std::int64_t> shownAndAllowed;
        constexpr std::int64_t count = 1000;
        for (std::int64_t id = 0; id < count; ++id) {
            m_queue->ask(question(id, "a:" + std::to_string(1 + random() % 4), std::to_string(random() % 2)));
            const Json waiting = m_queue->toJson();
            const Json& picked = waiting.items()[random() % waiting.items().size()];
            const auto step = random() % 5;
            if (step == 0) {
                shownAndAllowed.insert(std::stoll(picked["digest"].str()));
                m_queue->answer(picked["id"].str(), {.verdict = Verdict::Allow});
            } else if (step == 1) {
                m_queue->answer(picked["id"].str(), {.verdict = Verdict::Deny});
            } else if (step == 2) {
                m_queue->expire(980 + id);
            }
        }
        m_queue->expire(1000 + count);
        for (std::int64_t id = 0; id < count; ++id) {
            QCOMPARE(m_answers.count(id), 1U);
            QCOMPARE(m_answers.find(id)->second.verdict == Verdict::Allow, shownAndAllowed.contains(id));
        }
    }
};

NODGATE_TEST(ApprovalQueueTest, "approval_queue")
#include "approval_queue_test.moc"
