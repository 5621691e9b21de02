#include "core/http/parser.h"
#include "tests/support/test.h"

#include <random>

using namespace nodgate;

class ParserTest : public QObject {
    Q_OBJECT

    /// What `text` reads as when it arrives in pieces of the sizes that `nextSize` gives.
    static std::string reading(std::string_view text, const std::function<std::size_t()>& nextSize) {
        http::Parser parser(http::Parser::Kind::Request);
        std::string pending;
        std::string body;
        try {
            while (!text.empty() && !parser.done()) {
                const std::string_view piece = text.substr(0, nextSize());
                text.remove_prefix(piece.size());
                pending += piece;
                while (const std::size_t used = parser.feed(pending, body)) {
                    pending.erase(0, used);
                }
            }
        } catch (const http::Malformed& error) {
            return "refused " + std::to_string(error.status());
        }
        if (!parser.done()) {
            return "incomplete";
        }
        std::string out = parser.head().method + " " + parser.head().target;
        for (const Header& header : parser.head().headers) {
            out += "|" + header.name + "=" + header.value;
        }
        return out + "|body=" + body + "|rest=" + pending + std::string(text);
    }

    static std::string inPiecesOf(std::size_t size, std::string_view text) {
        return reading(text, [size] { return size; });
    }

    static inline const std::string start = "POST / HTTP/1.1\r\n";
    static inline const std::string chunked = start + "Transfer-Encoding: chunked\r\n\r\n";

private Q_SLOTS:
    void refusesAmbiguousFraming() {
        for (const char* headers :
             {"Content-Length: 1\r\nTransfer-Encoding: chunked",
              "Transfer-Encoding: chunked\r\nContent-Length: 1", "Content-Length: 1\r\nContent-Length: 2",
              "Content-Length: -1", "Content-Length: +1", "Content-Length: 99999999999999999999",
              "Content-Length : 1", "Transfer-Encoding: identity", "Transfer-Encoding: gzip, chunked",
              "Transfer-Encoding: chunked, gzip",
              "Transfer-Encoding:", "Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked",
              "A: 1\nContent-Length: 1", "A: 1\rB: 2", "Host: a\r\nhost: a"}) {
            QVERIFY2(inPiecesOf(999, start + headers + "\r\n\r\n0\r\n\r\n") == "refused 400", headers);
        }
        COMPARE_TEXT(inPiecesOf(999, "POST / HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n"),
                     "refused 400");
    }

    void readsAnEmptyChunkedBodyAByteAtATime() {
        COMPARE_TEXT(inPiecesOf(1, chunked + "0\r\n\r\nGET"),
                     "POST /|Transfer-Encoding=chunked|body=|rest=GET");
    }

    void limitsHeadsChunkLinesAndTrailersHoweverTheyArrive() {
        std::string longLines;
        std::string manyLines;
        for (int line = 0; line < 257; ++line) {
            longLines += line < 70 ? "A: " + std::string(1000, 'a') + "\r\n" : "";
            manyLines += "A: a\r\n";
        }
        for (const std::size_t size : {100, 1005, 1 << 20}) {
            COMPARE_TEXT(inPiecesOf(size, start + longLines + "\r\n"), "refused 431");
            COMPARE_TEXT(inPiecesOf(size, start + manyLines + "\r\n"), "refused 431");
            COMPARE_TEXT(inPiecesOf(size, chunked + "1;" + std::string(70'000, 'a')), "refused 431");
            COMPARE_TEXT(inPiecesOf(size, (chunked + "0\r\n").append(longLines)), "refused 431");
        }
    }

    void neverReadsDifferentlyForArrivingInPieces() {
        const std::array samples{start + "Host: a\r\nX: b\r\n c\r\nContent-Length: 5\r\n\r\nhelloGET",
                                 chunked + "3;x=y\r\nabc\r\nA\r\n0123456789\r\n0\r\nT: v\r\n\r\nGET",
                                 chunked + "0\r\n\r\nGET"};
        constexpr std::string_view alphabet = "\r\n\r\n :;0a\t,";
        // Garbage may be noticed sooner or later, but is never taken for a request.
        const auto accepted = [](const std::string& read) {
            return read.starts_with("refused") || read == "incomplete" ? "no" : read;
        };
        std::mt19937 random(7);
        for (int round = 0; round < 20'000; ++round) {
            std::string text = samples.at(random() % samples.size());
            for (auto edits = random() % 3; edits > 0; --edits) {
                const std::size_t at = random() % text.size();
                const std::size_t removed = random() % 2;
                const std::size_t added = random() % 2;
                text.replace(at, removed, added, alphabet[random() % alphabet.size()]);
            }
            const std::string whole = accepted(inPiecesOf(999, text));
            const std::string pieces = accepted(reading(text, [&] { return 1 + random() % 9; }));
            QVERIFY2(whole == pieces, Json::array({text, whole, pieces}).dump().c_str());
        }
    }
};

NODGATE_TEST(ParserTest, "parser")
#include "parser_test.moc"
