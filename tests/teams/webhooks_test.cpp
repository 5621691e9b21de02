#include "core/base/clock.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "tests/harness/sink.h"

#include <QMessageAuthenticationCode>

using namespace nodgate;

class WebhooksTest : public QObject {
    Q_OBJECT

    std::unique_ptr<test::Sink> m_receiver;
    std::unique_ptr<test::Sink> m_api;
    std::unique_ptr<test::Home> m_home;

    Json addWebhook(std::vector<std::string> options = {}) {
        options.insert(options.begin(), {"webhook", "add", "--json", m_receiver->url() + "/hook"});
        return Json::parse(m_home->output(options));
    }
    Json listed() { return Json::parse(m_home->output({"webhook", "ls", "--json"})).items().at(0); }

    std::string startAsking(const std::string& script = "curl -s -d PAYLOAD https://api.test/PATH?QUERY") {
        return m_home->start(
            script, {"--name", "post", "--policy", m_home->policy({{"api.test", &m_api->server()}})});
    }

    Json awaitNotice(std::size_t index) {
        test::await([&] { return m_receiver->taken().size() > index; }, "a notice");
        return Json::parse(m_receiver->taken().at(index).body);
    }

    static std::string signatureOf(const localserver::Request& request, const Json& webhook) {
        const std::string key = fromBase64(webhook["secret"].str().substr(6)).value();
        const std::string text =
            join({request.header("webhook-id"), request.header("webhook-timestamp"), request.body}, ".");
        return "v1," + QMessageAuthenticationCode::hash(QByteArray::fromStdString(text),
                                                        QByteArray::fromStdString(key),
                                                        QCryptographicHash::Sha256)
                           .toBase64()
                           .toStdString();
    }

private Q_SLOTS:
    void init() {
        m_receiver = std::make_unique<test::Sink>();
        m_api = std::make_unique<test::Sink>(localserver::Options{.tlsHosts = {"api.test"}});
        m_home = std::make_unique<test::Home>();
    }

    void cleanup() { m_home.reset(); }

    void anApprovalItsAnswerAndTheEndAreToldAndSigned() {
        const Json webhook = addWebhook({"--events", "ALL"});
        const std::string run = startAsking();
        const Json waiting = awaitNotice(0);
        COMPARE_TEXT(waiting["type"].str(), "approval.waiting");
        COMPARE_TEXT(waiting["data"]["run"].str() + " " + waiting["data"]["host"].str(),
                     run + " api.test:443");
        // The receiver's reply says "allow".
        test::await([&] { return listed()["sent"] == Json(1); }, "the reply");
        QCOMPARE(m_home->awaitApproval()["id"], waiting["data"]["approval"]);

        m_home->output({"deny", waiting["data"]["approval"].str(), "--note", "NOTE"});
        const Json answer = awaitNotice(1)["data"];
        QCOMPARE(answer["approval"], waiting["data"]["approval"]);
        COMPARE_TEXT(answer["verdict"].str(), "deny");
        COMPARE_TEXT(awaitNotice(2)["type"].str(), "run.ended");
        QCOMPARE(awaitNotice(2)["data"]["exit_code"], Json(0));
        for (const auto& request : m_receiver->taken()) {
            COMPARE_TEXT(request.header("webhook-signature"), signatureOf(request, webhook));
            QVERIFY(std::abs(std::stoll(request.header("webhook-timestamp")) - nowMs() / 1000) < 300);
            for (const char* text : {"PAYLOAD", "PATH", "QUERY", "NOTE"}) {
                VERIFY_LACKS(request.body, text);
            }
        }
    }

    void requestsThatShareACardMakeOneNoticeOfEachKind() {
        addWebhook({"--events", "approval.waiting,approval.answered,run.ended"});
        startAsking(
            "for n in 1 2 3; do curl -s https://api.test/$n & done; wait; curl -s https://api.test/4");
        awaitNotice(0);
        m_home->output({"approve", m_home->awaitApproval(3)["id"].str(), "--for", "run"});
        COMPARE_TEXT(awaitNotice(1)["data"]["scope"].str(), "run");
        COMPARE_TEXT(awaitNotice(2)["type"].str(), "run.ended");
    }

    void aFailureIsRetriedUnderItsIdAndNoRedirectIsFollowed() {
        m_receiver->status = 307;
        startAsking();
        m_home->awaitApproval();
        addWebhook();
        test::await([&] { return !listed()["error"].str().empty(); }, "the error");
        VERIFY_CONTAINS(listed()["error"].str(), "no redirect is followed");
        m_receiver->status = 200;
        awaitNotice(0);
        for (const auto& request : m_receiver->server().requests()) {
            COMPARE_TEXT(request.target, "/hook");
            COMPARE_TEXT(request.header("webhook-id"), m_receiver->taken().at(0).header("webhook-id"));
        }
    }

    void afterAnOutageOnlyWhatStillHoldsIsTold() {
        addWebhook({"--events", "approval.waiting", "--events", "run.ended"});
        m_receiver->status = 500;
        const std::string run = startAsking();
        m_home->output({"approve", m_home->awaitApproval()["id"].str()});
        m_home->output({"wait", run});
        m_home->output({"daemon", "stop"});
        m_receiver->status = 200;
        m_home->output({"daemon", "start"});
        COMPARE_TEXT(awaitNotice(0)["type"].str(), "run.ended");
    }

    void httpsIsVerifiedAndTheSecretIsShownOnce() {
        m_receiver = std::make_unique<test::Sink>(localserver::Options{.tlsHosts = {"127.0.0.1"}});
        const std::string untrusted = addWebhook()["id"].str();
        VERIFY_CONTAINS(m_home->nodgate({"webhook", "test", untrusted}).err, "certificate");
        m_home->output({"webhook", "rm", untrusted});
        QCOMPARE(m_home->nodgate({"webhook", "test", untrusted}).status, 1);

        const Json webhook = addWebhook({"--trust", m_home->write("ca.pem", m_receiver->server().caPem())});
        m_home->output({"webhook", "test", webhook["id"].str()});
        COMPARE_TEXT(awaitNotice(0)["type"].str(), "webhook.test");
        COMPARE_TEXT(m_receiver->taken().at(0).header("webhook-signature"),
                     signatureOf(m_receiver->taken().at(0), webhook));
        VERIFY_LACKS(listed().dump(), "whsec_");
        QCOMPARE(fs::status(m_home->paths().data / "webhooks.json").permissions(),
                 fs::perms::owner_read | fs::perms::owner_write);
    }

    void aRunCannotChooseWhereThingsGo() {
        const std::string nodgate = test::program("nodgate").string();
        const std::string out =
            m_home
                ->run(nodgate + " webhook add " + m_receiver->url() + "; echo [$?]; " + nodgate +
                          " telemetry set --endpoint " + m_receiver->url() + "; echo [$?]",
                      {"--runtime", "host"})
                .out;
        VERIFY_CONTAINS(out, "[1]");
        VERIFY_LACKS(out, "[0]");
    }
};

NODGATE_TEST(WebhooksTest, "webhooks")
#include "webhooks_test.moc"
