#include "core/tracing/span.h"
#include "tests/support/test.h"

#include <QRegularExpression>

#include <random>

using namespace nodgate;
using tracing::Span;

class TraceparentTest : public QObject {
    Q_OBJECT

    static inline const std::string ids = "-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-";

private Q_SLOTS:
    void laterVersionsAndUnknownFlagsAreBroughtDown() {
        COMPARE_TEXT(Span::parse(" 00" + ids + "00\r\n").value().traceparent(), "00" + ids + "00");
        COMPARE_TEXT(Span::parse("cc" + ids + "ff-more").value().traceparent(), "00" + ids + "03");
        for (const std::string& text :
             {"ff" + ids + "01", "00" + ids + "01-more", "cc" + ids + "01.more", "00" + ids + "0A",
              "00-" + std::string(32, '0') + "-00f067aa0ba902b7-01", std::string()}) {
            QVERIFY2(!Span::parse(text), text.c_str());
        }
    }

    void childrenKeepTheTraceAndItsFlags() {
        const Span span = Span::under("00" + ids + "02");
        COMPARE_TEXT(span.parentId, "00f067aa0ba902b7");
        QVERIFY(!span.child().sampled());
        QVERIFY(Span::fromJson(span.toJson()) == span);
        QVERIFY(span.child("a") == span.child("a") && span.child("a") != span.child("b"));
        QVERIFY(Span::under("nonsense").traceId != Span::under("nonsense").traceId);
    }

    void mutationsAreReadAsTheGrammarReadsThem() {
        const QRegularExpression grammar(
            "^(?!ff)(?!00.{54})[0-9a-f]{2}-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}(-.*)?$");
        const std::string_view alphabet = "00f1aFg-.";
        std::mt19937 random(7);
        int accepted = 0;
        for (int round = 0; round < 20'000; ++round) {
            std::string text =
                round % 2 == 0 ? "00" + ids + "01" : "0f-" + std::string(31, '0') + "1-0000000000000001-01-";
            for (unsigned edits = random() % 3; edits > 0; --edits) {
                const std::size_t at = random() % (text.size() + 1);
                const std::size_t removed = random() % 2;
                const std::size_t added = random() % 2;
                text.replace(at, removed, added, alphabet[random() % alphabet.size()]);
            }
            const bool valid = grammar.match(QString::fromStdString(text)).hasMatch();
            QVERIFY2(Span::parse(text).has_value() == valid, text.c_str());
            accepted += valid ? 1 : 0;
        }
        QVERIFY(accepted > 1000 && accepted < 19'000);
    }
};

NODGATE_TEST(TraceparentTest, "traceparent")
#include "traceparent_test.moc"
