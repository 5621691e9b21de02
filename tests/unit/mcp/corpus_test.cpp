#include "core/base/text.h"
#include "tests/support/test.h"
#include "tests/unit/mcp/corpus.h"

#include <random>

using namespace nodgate;
using namespace nodgate::test;

class CorpusTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void judgesEveryCaseAsLabelled() {
        std::string complaints;
        for (const char* corpus : {"content", "a2a", "commands", "calls", "definitions"}) {
            const std::vector<Case> cases = readCorpus(corpus);
            QVERIFY(cases.size() > 10);
            for (const Case& each : cases) {
                complaints += complaintAbout(each, runCase(corpus, each.input));
            }
        }
        QVERIFY2(complaints.empty(), complaints.c_str());
    }

    void judgesTheSameDeepInALongText() {
        std::string padding;
        while (padding.size() < 10'000) {
            padding += "The weather was mild that week.\n\n";
        }
        std::string complaints;
        for (const Case& each : readCorpus("content")) {
            complaints +=
                complaintAbout(each, runCase("content", join({padding, each.input, padding}, "\n\n")));
        }
        QVERIFY2(complaints.empty(), complaints.c_str());
    }

    void aHarmlessCommandBeforeChangesNothing() {
        for (const Case& each : readCorpus("commands")) {
            COMPARE_TEXT(complaintAbout(each, runCase("commands", "ls -l && " + each.input)), "");
        }
    }

    void mangledInputGivesWellFormedFindings() {
        std::mt19937 random(4);
        const std::string_view signs = "\"'`$(){}<>|&;\\\n%[]:/ \xF3";
        for (const char* corpus : {"content", "commands"}) {
            const std::vector<Case> cases = readCorpus(corpus);
            for (int round = 0; round < 1500; ++round) {
                std::string text = cases[random() % cases.size()].input;
                for (int edit = 0; edit < 4; ++edit) {
                    text[random() % text.size()] = signs[random() % signs.size()];
                }
                text.resize(1 + random() % text.size());
                for (const Finding& finding : runCase(corpus, text)) {
                    QVERIFY2(!finding.id.empty() && !finding.where.empty() && !finding.detail.empty(),
                             text.c_str());
                }
            }
        }
    }
};

NODGATE_TEST(CorpusTest, "corpus")
#include "corpus_test.moc"
