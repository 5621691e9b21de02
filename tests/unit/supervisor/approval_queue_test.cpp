#include "core/supervisor/approval_queue.h"
#include "tests/support/test.h"

#include <map>
#include <random>
#include <set>

using namespace nodgate;
using namespace nodgate::supervisor;

class ApprovalQueueTest : public QObject {
    Q_OBJECT

    std::unique_ptr<ApprovalQueue> m_queue;
    std::multimap<std::int64_t, Answer> m_answers;

    Question question(std::int64_t id, const std::string& host, const std::string& run = "r",
                      const std::string& rule = "network.default") {
        return {.run = run,
                .id = id,
                .host = host,
                .rule = rule,
                .digest = std::to_string(id),
                .expiresMs = 1000 + id,
                .settle = [this, id](const Answer& answer) { m_answers.emplace(id, answer); }};
    }

    std::string firstId() const { return m_queue->toJson().items().at(0)["id"].str(); }

private Q_SLOTS:
    void init() {
        m_queue = std::make_unique<ApprovalQueue>([] {});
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
        QVERIFY(!m_queue->grantFor(question(3, "a:443")));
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
        m_queue->answer(firstId(), {.verdict = Verdict::Allow, .forRun = true});
        QVERIFY(m_queue->grantFor(question(2, "a:443")));
        QVERIFY(!m_queue->grantFor(question(2, "a:8443")));
        QVERIFY(!m_queue->grantFor(question(2, "a:443", "other")));
        QVERIFY(!m_queue->grantFor(question(2, "a:443", "r", "network.rules[0]")));
        m_queue->forget("r");
        QVERIFY(!m_queue->grantFor(question(2, "a:443")));
    }

    void aDenialGrantsNothing() {
        m_queue->ask(question(1, "a:443"));
        m_queue->answer(firstId(), {.verdict = Verdict::Deny, .forRun = true});
        QVERIFY(!m_queue->grantFor(question(2, "a:443")));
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
            m_queue->ask(question(id, std::to_string(id)));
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
            m_queue->ask(question(id, std::to_string(random() % 4), std::to_string(random() % 2)));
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
