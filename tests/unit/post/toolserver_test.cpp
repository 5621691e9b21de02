#include "core/base/text.h"
#include "core/toolserver/session.h"
#include "core/toolserver/wire.h"
#include "tests/support/test.h"

#include <random>

using namespace nodgate;

class ToolServerTest : public QObject {
    Q_OBJECT

    using Type = toolserver::Parameter::Type;
    using Kind = toolserver::Step::Kind;

    const toolserver::Catalog m_catalog{"",
                                        {{"say",
                                          "",
                                          {{"text", "", Type::Text, true, 5},
                                           {"times", "", Type::Number, false, 9},
                                           {"loud", "", Type::Flag},
                                           {"style", "", Type::Object}}}}};

    static std::string saying(const std::string& arguments) {
        return R"({"jsonrpc":"2.0","id":"a","method":"tools/call","params":{"name":"say","arguments":)" +
               arguments + "}}";
    }

    std::string replyTo(const std::string& line) const {
        return toolserver::interpret(m_catalog, line).reply;
    }

private Q_SLOTS:
    void argumentsMayBeGivenAsText() {
        const toolserver::Step step = toolserver::interpret(
            m_catalog,
            "\xEF\xBB\xBF" + saying(R"({"text":"7","times":"7","loud":"True","style":"{}"})") + "\r");
        QCOMPARE(step.arguments, Json::parse(R"({"text":"7","times":7,"loud":true,"style":{}})"));
    }

    void aWholeNumberMayHaveAPoint() {
        QCOMPARE(toolserver::interpret(m_catalog, saying(R"({"text":"a","times":5.0})")).arguments.dump(),
                 R"({"text":"a","times":5})");
        VERIFY_CONTAINS(replyTo(saying(R"({"text":"a","times":5.5})")), "type integer");
        VERIFY_CONTAINS(replyTo(saying(R"({"text":5.0})")), "type string");
    }

    void aRequestThatCannotBeReadIsAnsweredUnderItsId() {
        for (const std::string& text :
             {std::string("\\ud800"), std::string(2 * toolserver::maxLineBytes, 'x')}) {
            const std::string params =
                replaced(R"("params":{"id":9,"arguments":{"text":"TEXT"}})", "TEXT", text);
            for (const std::string& line :
                 {R"({"id":7,"method":"tools/call",)" + params + "}",
                  R"({"method":"tools/call",)" + params + R"(,"jsonrpc":"2.0","id":7})"}) {
                toolserver::Lines lines;
                lines.feed(line + "\n");
                const Json reply = Json::parse(replyTo(lines.next().value_or("")));
                QCOMPARE(reply["id"], Json(7));
                QVERIFY(reply.has("error"));
            }
        }
        QCOMPARE(Json::parse(replyTo(R"({"method":"ping","params":{"id":9,})"))["id"], Json());
    }

    void eachFaultIsNamed() {
        VERIFY_CONTAINS(replyTo(saying("{}")), "needs the argument text");
        VERIFY_CONTAINS(replyTo(saying(R"({"text":"longer"})")), "limit of 5 bytes");
        VERIFY_CONTAINS(replyTo(saying(R"({"text":"a","times":-1})")), "from 0 to 9");
        VERIFY_CONTAINS(replyTo(saying(R"({"text":"a","times":"soon"})")), "type integer");
        VERIFY_CONTAINS(replyTo(saying(R"({"txt":"a"})")), "It takes text, times, loud, style.");
        VERIFY_CONTAINS(replyTo(saying(R"({"text":"a","text":"b"})")), "-32700");
        VERIFY_CONTAINS(replyTo(replaced(saying("{}"), "say", "approve")), "-32602");
        VERIFY_CONTAINS(replyTo("[]"), "-32600");
        VERIFY_CONTAINS(replyTo(R"({"id":1,"method":"resources/list"})"), "-32601");
        COMPARE_TEXT(replyTo(R"({"method":"notifications/initialized"})"), "");
    }

    void theClientsVersionIsTakenWhereItIsKnown() {
        const std::string hello =
            R"({"id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05"}})";
        VERIFY_CONTAINS(replyTo(hello), "2024-11-05");
        VERIFY_CONTAINS(replyTo(replaced(hello, "2024", "1999")), "2025-11-25");
    }

    void linesAreTheSameHoweverTheyAreCut() {
        const std::string stream = "one\n\n" + std::string(3 * toolserver::maxLineBytes, 'x') + "\ntwo\nrest";
        std::mt19937 random(3);
        for (int round = 0; round < 20; ++round) {
            toolserver::Lines lines;
            std::vector<std::string> read;
            for (std::size_t at = 0, size = 0; at < stream.size(); at += size) {
                size = 1 + random() % (at < 8 || stream.size() - at < 70'000 ? 7 : 65'536);
                lines.feed(std::string_view(stream).substr(at, size));
                while (const auto line = lines.next()) {
                    read.push_back(line->size() > 3 ? replyTo(*line) : *line);
                }
                QVERIFY(lines.heldBytes() < toolserver::maxLineBytes + 70'000);
            }
            QCOMPARE(read.size(), 4U);
            COMPARE_TEXT(read[0] + read[1] + read[3], "onetwo");
            VERIFY_CONTAINS(read[2], "past the limit");
        }
    }

    void aDamagedLineGetsOneWholeLineOrASoundCall() {
        const std::string sound = saying(R"({"text":"hi","times":3,"style":{"a":[1]}})");
        std::mt19937 random(5);
        for (int round = 0; round < 3000; ++round) {
            std::string line = sound;
            line.replace(random() % line.size(), random() % 3, random() % 3, static_cast<char>(random()));
            const toolserver::Step step = toolserver::interpret(m_catalog, line);
            if (step.kind == Kind::Reply) {
                QCOMPARE(step.reply.find('\n'), step.reply.size() - 1);
                QVERIFY(Json::parse(step.reply).has("id"));
            } else if (step.kind == Kind::Call) {
                QVERIFY(step.arguments["text"].isString() && step.arguments["times"].integer() <= 9);
            }
        }
    }
};

NODGATE_TEST(ToolServerTest, "toolserver")
#include "toolserver_test.moc"
