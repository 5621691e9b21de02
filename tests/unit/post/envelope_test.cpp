#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/post/envelope.h"
#include "core/post/mailbox.h"
#include "tests/support/test.h"

#include <random>

using namespace nodgate;

class EnvelopeTest : public QObject {
    Q_OBJECT

    struct Party {
        identity::SigningKey key;
        post::Card card;
        post::Owner owner;
    };

    /// `claimed` is the identity that its card names, whoever's key signs it.
    Party party(const std::string& name, const std::string& claimed = {}) const {
        const auto key = identity::SigningKey::loadOrCreate(m_folder.path() / name);
        const post::Box box(randomHex(post::Box::seedBytes / 2));
        const post::Card card{.run = name,
                              .name = name,
                              .identity = claimed.empty() ? name : claimed,
                              .boxKey = box.publicKey()};
        return {key, card, {card.signedBy(key), box}};
    }

    test::TempDir m_folder;
    const Party m_ann = party("ann");
    const Party m_bob = party("bob");
    const std::string m_sealed = post::seal(m_ann.owner, m_bob.card, {"m1", 5, "parent", "Meet at noon"});

    std::string ruleFor(std::string_view envelope) const {
        return post::open(m_bob.owner, envelope, m_ann.key.publicText(), {}).rule;
    }

private Q_SLOTS:
    void onlyItsRecipientOpensItAndOnlyOnce() {
        VERIFY_LACKS(m_sealed, "noon");
        VERIFY_LACKS(fromBase64(Json::parse(m_sealed)["box"].str()).value(), "noon");
        COMPARE_TEXT(post::claimedIdentity(m_sealed), "ann");
        const post::Opened opened = post::open(m_bob.owner, m_sealed, m_ann.key.publicText(), {"m0"});
        COMPARE_TEXT(opened.rule, "");
        COMPARE_TEXT(opened.letter.text + opened.letter.traceparent + opened.sender.run,
                     "Meet at noonparentann");
        COMPARE_TEXT(post::open(m_bob.owner, m_sealed, m_ann.key.publicText(), {"m1"}).rule,
                     "messages.replayed");
        const Party eve = party("eve");
        COMPARE_TEXT(post::open(eve.owner, m_sealed, m_ann.key.publicText(), {}).rule,
                     "messages.misdirected");
        const std::string readdressed = replaced(replaced(m_sealed, R"("to":"bob")", R"("to":"eve")"),
                                                 m_bob.card.boxKey, eve.card.boxKey);
        COMPARE_TEXT(post::open(eve.owner, readdressed, m_ann.key.publicText(), {}).rule, "messages.altered");
    }

    void nobodyCanSendInAnothersName() {
        const Party eve = party("eve", "ann");
        COMPARE_TEXT(ruleFor(post::seal(eve.owner, m_bob.card, {"m2"})), "messages.forged");
        // A card is public, but of no use without the secret behind its key.
        COMPARE_TEXT(ruleFor(post::seal({m_ann.owner.card, eve.owner.box}, m_bob.card, {"m2"})),
                     "messages.altered");
        COMPARE_TEXT(post::open(m_bob.owner, m_sealed, "", {}).rule, "messages.forged");
    }

    void eachDirectionHasAKeyOfItsOwn() {
        const std::string sealed = m_ann.owner.box.seal(m_bob.card.boxKey, "header", "text");
        QVERIFY(m_bob.owner.box.open(m_ann.card.boxKey, "header", sealed) == "text");
        QVERIFY(!m_ann.owner.box.open(m_bob.card.boxKey, "header", sealed));
        VERIFY_CONTAINS(test::errorOf([&] { m_ann.owner.box.seal(toBase64(std::string(32, '\0')), "", ""); }),
                        "cannot be used");
    }

    void noChangeOfAnyByteGoesUnnoticed() {
        std::mt19937 random(7);
        for (std::size_t at = 0; at < m_sealed.size(); ++at) {
            std::string flipped = m_sealed;
            flipped[at] = static_cast<char>(flipped[at] ^ (1 << (random() % 8)));
            for (const std::string& changed :
                 {flipped, m_sealed.substr(0, at), std::string(m_sealed).insert(at, " ")}) {
                QVERIFY2(!ruleFor(changed).empty(), changed.c_str());
            }
        }
    }

    void theLongestTextFitsItsEnvelope() {
        const std::string text(post::maxTextBytes, '"');
        COMPARE_TEXT(ruleFor(post::seal(m_ann.owner, m_bob.card, {.id = "m3", .text = text})), "");
        COMPARE_TEXT(ruleFor(post::seal(m_ann.owner, m_bob.card, {.id = "m3", .text = text + "."})),
                     "messages.altered");
    }

    void aMailboxKeepsItsOrderAndItsLimits() {
        const post::Mailbox mailbox(m_folder.path() / "mail");
        QVERIFY(!mailbox.first());
        for (std::size_t index = 0; index < post::Mailbox::mostWaiting; ++index) {
            const std::string sender = "run" + std::to_string(9 - index / post::Mailbox::mostFromOneRun);
            mailbox.put(sender, std::to_string(index));
            QCOMPARE(test::errorOf([&] { mailbox.requireRoom(sender); }).empty(),
                     (index + 1) % post::Mailbox::mostFromOneRun != 0);
        }
        VERIFY_CONTAINS(test::errorOf([&] { mailbox.put("other", "x"); }), "the mailbox is full");
        for (const char* expected : {"0", "1", "2"}) {
            COMPARE_TEXT(mailbox.first().value().envelope, expected);
            mailbox.settle(mailbox.first().value().name, expected != std::string_view("0"));
        }
        mailbox.put("other", "x");
        mailbox.settle("../ann", false);
        QVERIFY(fs::exists(m_folder.path() / "ann"));
        mailbox.offerKept({sha256Hex("1")});
        COMPARE_TEXT(mailbox.first().value().envelope, "2");
    }

    void aMailboxKeepsTheLatestThatWereRead() {
        const post::Mailbox mailbox(m_folder.path() / "kept");
        for (std::size_t index = 0; index <= post::Mailbox::mostKept; ++index) {
            mailbox.put("run", std::to_string(index));
            mailbox.settle(mailbox.first().value().name, true);
        }
        mailbox.offerKept({});
        COMPARE_TEXT(mailbox.first().value().envelope, "1");
    }
};

NODGATE_TEST(EnvelopeTest, "envelope")
#include "envelope_test.moc"
