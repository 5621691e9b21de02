// The files that nodgate keeps, after a disk or a person has changed them.

#include "app/broker/login_file.h"
#include "core/apitoken/token.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/grants/grant.h"
#include "core/identity/registry.h"
#include "core/model/loopback.h"
#include "core/model/url.h"
#include "core/receipts/signers.h"
#include "core/storage/amounts.h"
#include "core/storage/settings.h"
#include "core/store/damage.h"
#include "core/telemetry/progress.h"
#include "core/telemetry/settings.h"
#include "core/templates/templates.h"
#include "core/trust/scores.h"
#include "core/webhooks/registry.h"
#include "core/webhooks/signature.h"
#include "tests/fuzz/target.h"

#include <arpa/inet.h>

#include <cstring>

namespace nodgate::fuzz {
namespace {

Paths scratchPaths() {
    return {fs::current_path(), fs::current_path()};
}

receipts::SigningKey numberedKey(unsigned char number) {
    return receipts::SigningKey(receipts::SigningKey::Seed{number});
}

Json storedKey(unsigned char number) {
    return Json::object({{"version", 1},
                         {"public", numberedKey(number).publicText()},
                         {"seed", toHex(static_cast<char>(number) + std::string(31, '\0'))}});
}

FUZZ(storage,
     "version: 1\nkeep: {runs: 30d, workflows: 1.5 weeks, caches: Off}\nquota: {total: 20GiB, run: 500MB}\n",
     "90min", " 1.25 t") {
    expect(attempt([input] { return storage::parseSize(input); }).value_or(1000'000) >= 1000'000);
    if (const auto age = attempt([input] { return storage::parseAge(input); })) {
        expect(*age >= 0 && (*age % 1000 != 0 || storage::parseAge(storage::formatAge(*age)) == *age));
    }
    putFile(storage::Settings::file(scratchPaths()), input);
    const auto read = attempt([] { return storage::Settings::load(scratchPaths()).toJson(); });
    if (read) {
        // A limit of nothing would remove every run.
        for (const Json::Member& limit : read->members()) {
            expect(limit.second.isNull() || limit.second.integer() > 0);
        }
    }
    return read.has_value();
}

FUZZ(signers,
     "\xEF\xBB\xBF# team\r\n" + numberedKey(4).publicText() + "\tAda L. # note\r\n" +
         toUpper(numberedKey(5).publicText().substr(8)),
     R"({"version":1,"signers":[{"key":")" + numberedKey(4).publicText() + R"(","name":"Ada"}]})") {
    putFile("signers", input);
    if (const auto stored = attempt([] { return receipts::readSignersFile("signers"); })) {
        receipts::Signers signers({}, (*stored)["signers"].items());
        static const std::string key = numberedKey(4).publicText();
        succeeds([&] { signers.remove(key, "ls"); });
        expect(!signers.nameOf(key));
    }
    const auto list = attempt([] { return receipts::readSignerList("signers").all(); });
    if (!list) {
        return false;
    }
    std::string again;
    for (const Json& signer : list->items()) {
        // Only a key that stands in the file counts, and never as the user's own.
        expect(toLower(cleanText(input)).find(signer["key"].str().substr(8)) != Input::npos);
        expect(isHarmless(signer["name"].str()) && signer["name"].str() != "you");
        again += signer["key"].str() + " " + signer["name"].str() + "\n";
    }
    putFile("signers", again);
    expect(receipts::readSignerList("signers").all() == *list);
    return true;
}

FUZZ(keyring,
     storedKey(4)
         .set("version", 2)
         .set("past", Json::array({storedKey(5).set("retired_ms", 1).set("trusted", false),
                                   storedKey(6).set("retired_ms", 2).set("trusted", true)}))
         .dump(),
     storedKey(4).dump()) {
    putFile("keyring", input);
    const auto ring = attempt([] { return receipts::Keyring::load("keyring"); });
    if (!ring) {
        return false;
    }
    // A changed seed gives no key at all, and never another one.
    static const Seeds genuine{numberedKey(4).publicText(), numberedKey(5).publicText(),
                               numberedKey(6).publicText()};
    const Json listing = ring->listing();
    for (const Json& held : listing.items()) {
        expect(std::ranges::count(genuine, held["key"].str()) == 1 && ring->find(held["key"].str()));
        expect((held["state"].str() == "current") == (&held == listing.items().data()));
    }
    return true;
}

constexpr const char* papersCeiling = "version: 1\n";

/// Of the identity with key `number`, whose credential the key before it has signed. The user has key 4.
Json papersOf(const std::string& name, unsigned char number, const std::string& parent) {
    const auto statement = [number](unsigned char signer, const char* type, Json members) {
        return identity::signStatement(numberedKey(signer), receipts::Purpose::Identity, type,
                                       members.set("key", numberedKey(number).publicText()));
    };
    const Json credential =
        Json::object({{"name", name}, {"parent", parent}, {"ceiling", sha256Hex(papersCeiling)}});
    return Json::object({{"version", 1},
                         {"credential", statement(number - 1, "identity", credential)},
                         {"voucher", statement(4, "voucher", Json::object({{"by", "me"}}))},
                         {"revocation", nullptr},
                         {"ceiling", papersCeiling}});
}

FUZZ(papers, papersOf("child", 6, "lead").dump(), papersOf("child", 6, "child").dump()) {
    static const Paths paths{freshFolder("home"), {}};
    static const fs::path file = [] {
        const fs::path shelf =
            paths.data / "identities" / sha256Hex(numberedKey(4).publicText()).substr(0, 16);
        fs::create_directories(shelf / "lead");
        fs::create_directories(shelf / "child");
        putFile(paths.signingKey(), storedKey(4).dump());
        putFile(shelf / "lead/papers.json", papersOf("lead", 5, "").dump());
        return shelf / "child/papers.json";
    }();
    if (const auto name = attempt([input] { return identity::Registry::checkedName(input); })) {
        expect(fs::path(*name).filename() == *name && !name->starts_with('.'));
    }
    putFile(file, input);
    const auto read = attempt([] { return identity::Registry(paths).get("child"); });
    if (read) {
        // No change gives another key, a higher tier or a way around the ceiling.
        expect(read->chain.size() == 2 && read->key() == numberedKey(6).publicText());
        expect(read->tier(0) <= trust::Tier::Verified && read->chain.back().ceiling == papersCeiling);
    }
    return read.has_value();
}

FUZZ(
    grants,
    R"({"id":"g","scope":"time","repos":["/w"],"expires_ms":5000,"terms":{"under":["u"],"findings":["f"],"permits":[
{"section":"network","conditions":{"host":"a.test","ports":[443],"paths":["/r/**"],"git":["push"],"refs":["m"]}},
{"section":"messages","conditions":{"kind":"response","at":"a.test:443"}},{"section":"exact","conditions":{"digest":"d"}}]}})",
    R"({"id":"g","scope":"Repo","repos":["/w"],"terms":{"under":["u"],"permits":[{"section":"sql","conditions":{"statements":["drop"]}}]}})",
    "2d1h30m15s") {
    expect(grants::parseDuration(input).value_or(0) >= 0);
    const auto grant = attempt([input] { return grants::Grant::fromStored(jsonOrNull(input)); });
    if (grant) {
        expect(grants::Grant::fromStored(grant->stored()).toJson() == grant->toJson());
        // It never reaches another repository, a narrowed run, or past its time.
        std::vector<std::string> more = grant->repos;
        more.push_back(join(more, "") + "/other");
        expect(!grant->appliesTo({"r", more}, 0) && !grant->appliesTo({"r", grant->repos, true}, 0));
        expect(grant->appliesTo({"r", grant->repos}, grant->expiresMs) ==
               (grant->scope == grants::Scope::Repo));
    }
    return grant.has_value();
}

FUZZ(webhooks, R"({"version":1,"webhooks":[{"id":"0123abcd","url":"http://127.0.0.1:9/a","events":["all"],
"secret":"whsec_)" +
                   toBase64(std::string(32, 'k')) +
                   R"(","trust":""},{"id":"89abcdef","url":"https://a.test/"}]})") {
    putFile("webhooks.json", input);
    const auto all = attempt([] { return webhooks::Registry("webhooks.json").all(); });
    for (const Json& webhook : all.value_or(Json::Array())) {
        const std::string& id = webhook["id"].str();
        const Url url = Url::parse(trimmed(webhook["url"].str()));
        expect(id.find_first_of("./") == Input::npos && (url.secure || isLoopback(url.endpoint)));
        const auto lines =
            attempt([&] { return webhooks::signedHeaders(webhook["secret"].str(), id, 1, "{}"); });
        expect(isHarmless(join(lines.value_or(Seeds()), "")));
    }
    return all.has_value();
}

/// Templates, the API's token, the conduct of removed runs, and a courier's progress.
FUZZ(small_files, R"({"version":1,"templates":{"t":{"repos":["/w"],"audit":true,"task":"x"}}})",
     "nodgate1_" + std::string(64, 'a') + "\r\n",
     R"({"v":1,"id":"a","identity":{"key":"k","above":["j"]},"conduct":{"clean":true,"points":0}}
{"v":1,"id":"b","identity":{"key":"k"},"conduct":{"points":40}})",
     R"({"version":1,"position":7,"sent":6,"dropped":1,"error":"e"})",
     R"({"id":"a","identity":{"key":"k"},"conduct":{"points":9223372036854775807}}
{"id":"b","identity":{"key":"k"},"conduct":{"points":9223372036854775799}})",
     R"({"version":1,"position":-9223372036854775808})") {
    const api::Token token(scratchPaths());
    for (const fs::path& file : {token.file(), fs::path("templates.json"), fs::path("progress.json")}) {
        putFile(file, input);
    }
    expect(!attempt([&] { return token.matches("") || token.matches("nodgate1_"); }).value_or(false));
    if (const auto scores = attempt([] { return trust::Scores("progress.json"); })) {
        expect(scores->tallyOf("k").score() >= 0 && scores->tallyOf("k").score() <= 100);
    }
    if (const auto progress = attempt([] { return telemetry::Progress::load("."); })) {
        const std::int64_t backlog = progress->status(9)["backlog"].integer();
        expect(backlog >= 0 && backlog <= 9);
    }
    const auto all = attempt([] { return Templates(scratchPaths()).all(); });
    for (const Json::Member& saved : all.value_or(Json::Object())) {
        expect(saved.second.isObject() && !saved.second.has("env"));
    }
    return all.has_value();
}

FUZZ(
    login,
    R"({"plan":"pro","tokens":{"access":"e30.eyJleHAiOjE3MDB9.secret","refresh":"r","id":"e30.eyJwbGFuIjoxfQ.x"}})",
    "# note\r\nexport KEY='secret' # more\nOTHER = b#c\n") {
    putFile("login", input);
    agents::Login json;
    json.token = "tokens.access";
    json.keep = json.claims = {"plan"};
    json.refresh = {.url = "https://a.test/", .token = "tokens.refresh", .idToken = "tokens.id"};
    agents::Login variables;
    variables.token = "KEY";
    variables.variables = true;
    bool found = false;
    for (const agents::Login* login : {&json, &variables}) {
        try {
            const broker::LoginFile file(*login, "login");
            expect(isHarmless(file.token()) && file.expiresMs() >= 0);
            // The agent's copy holds nothing of the file but what the profile lists.
            const Json copy = file.standIn();
            expect(copy.members().size() <= 2 && copy["tokens"].members().size() <= 3);
            expect((login->variables ? copy["KEY"] : copy["tokens"]["access"]).str() == "{placeholder}");
            found = found || (!file.token().empty() && !file.members().empty());
        } catch (const Error& error) {
            expect(describe(error).find("secret") == Input::npos);
        }
    }
    return found;
}

constexpr std::size_t logPageBytes = 512;

/// A sound write-ahead log with `commits` frames, whose pages begin with `content`.
std::string soundLog(Input content, int commits) {
    std::array<std::uint32_t, 2> sum{};
    const auto add = [&sum](Input bytes) {
        for (std::array<std::uint32_t, 2> words{}; !bytes.empty(); bytes.remove_prefix(sizeof words)) {
            std::memcpy(words.data(), bytes.data(), sizeof words);
            sum[0] += ntohl(words[0]) + sum[1];
            sum[1] += ntohl(words[1]) + sum[0];
        }
        const std::array stored{htonl(sum[0]), htonl(sum[1])};
        return std::string(reinterpret_cast<const char*>(stored.data()), sizeof stored);
    };
    std::string log = "\x37\x7F\x06\x83\0\x2D\xE2\x18\0\0\2\0\0\0\0\0saltsalt"s;
    log += add(log);
    std::string page(content);
    page.resize(logPageBytes);
    for (const std::string head = "\0\0\0\1\0\0\0\1"s; commits > 0; --commits) {
        log += join({head, "saltsalt", add(head + page), page}, "");
    }
    return log;
}

/// The input begins with a copy of the index's header. The log follows.
FUZZ(wal, std::string(32, '\0') + "saltsalt" + std::string(8, '\0') + soundLog("page", 3)) {
    constexpr std::size_t copyBytes = 48;
    const auto passes = [](Input index, Input log) {
        putFile("log.db", "x");
        putFile("log.db-shm", index);
        putFile("log.db-wal", log);
        return succeeds([] { store::refuseSilentLoss("log.db", true); });
    };
    // A log that a power cut has ended anywhere passes. One that has lost an early commit does not.
    const std::size_t choice = std::hash<Input>()(input);
    std::string sound = soundLog(input, 3);
    expect(passes("", sound.substr(0, choice % (sound.size() + 1))));
    sound[56 + choice % logPageBytes] ^= 1;
    expect(!passes("", sound));

    const std::string copy(input.substr(0, copyBytes));
    return passes(copy + copy + std::string(4, '\0'), input.substr(copy.size()));
}

} // namespace
} // namespace nodgate::fuzz
