// The `identity` commands.

#include "app/cli/public_key.h"
#include "app/cli/session.h"
#include "core/base/clock.h"
#include "core/base/text.h"

namespace nodgate::cli {
namespace {

const Option ceilingOption{"ceiling", "FILE|PRESET", "The most that any of its runs may do"};

std::string tierWord(const Json& identity) {
    return identity["revoked"].boolean() ? "revoked" : identity["tier"].str();
}

void printIdentity(const Json& identity) {
    const Json& conduct = identity["conduct"];
    const Json& certificate = identity["voucher"]["certificate"];
    Table rows{{"name", identity["name"].str()},
               {"key", identity["key"].str()},
               {"acts for", identity["user"].str()},
               {"delegate of", identity["parent"].str()},
               {"tier", tierWord(identity)},
               {"reason", identity["revocation"]["reason"].str()},
               {"vouched by", identity["voucher"]["by"].str()},
               {"certified by", certificate.isNull()
                                    ? ""
                                    : certificate["signer"].str() + ", until " +
                                          formatTime(certificate["expires_ms"].integer()).substr(0, 10)},
               {"score", identity["score"].dump() + " (runs " + conduct["runs"].dump() + ", clean " +
                             conduct["clean"].dump() + ", points against it " + conduct["points"].dump() +
                             ")"},
               {"ceilings of", join(identity["ceilings"].toStrings(), ", ")}};
    std::erase_if(rows, [](const auto& row) { return row[1].empty(); });
    printTable(rows);
}

/// Calls a method that answers with one identity.
int callIdentity(const Arguments& arguments, const char* method, Json params = Json::object()) {
    if (!params.has("name")) {
        params.set("name", arguments.operands[0]);
    }
    const Json identity = connect().call(method, params).head;
    arguments.has("json") ? print(identity.dump() + "\n") : printIdentity(identity);
    return 0;
}

int makeIdentity(const Arguments& arguments) {
    const bool child = arguments.operands.size() > 1;
    // An empty variable in a script must not make an identity with more power than was meant.
    if ((arguments.has("ceiling") && arguments.value("ceiling").empty()) || arguments.operands[0].empty()) {
        throw badInput("a name or --ceiling is empty", "Give it a value.");
    }
    return callIdentity(arguments, "identity.create",
                        Json::object({{"name", arguments.operands.back()},
                                      {"parent", child ? arguments.operands[0] : ""},
                                      {"ceiling", arguments.value("ceiling")},
                                      {"cwd", fs::current_path().string()},
                                      {"env", rpc::environmentToJson()}}));
}

int listIdentities(const Arguments& arguments) {
    const Json identities = connect().call("identity.list").head["identities"];
    if (arguments.has("json")) {
        print(identities.dump() + "\n");
        return 0;
    }
    Table rows{{"NAME", "TIER", "SCORE", "RUNS", "DELEGATE OF", "CEILINGS OF"}};
    for (const Json& each : identities.items()) {
        if (each["problem"].str().empty()) {
            rows.push_back({each["name"].str(), tierWord(each), each["score"].dump(),
                            each["conduct"]["runs"].dump(), each["parent"].str(),
                            join(each["ceilings"].toStrings(), ", ")});
        } else {
            tell("warning: " + each["problem"].str());
        }
    }
    printTable(rows);
    return 0;
}

int certifyIdentity(const Arguments& arguments) {
    const std::optional<std::int64_t> days = parseInteger(arguments.value("days", "90"));
    if (!days) {
        throw badInput("--days is not a whole number", "Give one such as 90.");
    }
    const Json params = Json::object(
        {{"key",
          readPublicKey(arguments.operands[0], "KEY",
                        "Give the key that `nodgate identity show` prints: ed25519: and 64 hex digits.")
              .text()},
         {"days", *days}});
    print(connect().call("identity.certify", params).head["certificate"].dump() + "\n");
    return 0;
}

int acceptCertificate(const Arguments& arguments) {
    constexpr std::size_t maxCertificateBytes = 65536;
    if (!arguments.has("key")) {
        throw badInput("a certificate is only worth the key that it is checked against",
                       "Add --key with what `nodgate key` prints on the certifier's machine.");
    }
    const std::string text = cleanText(readFile(arguments.operands[1], maxCertificateBytes));
    Json certificate;
    try {
        certificate = Json::parse(text);
    } catch (const Error& error) {
        throw badInput(arguments.operands[1] + " is not a certificate: " + error.what(),
                       "Give what `nodgate identity certify` printed.");
    }
    return callIdentity(
        arguments, "identity.accept",
        Json::object(
            {{"certificate", certificate},
             {"certifier", readPublicKey(arguments.value("key"), "--key", signersKeyRemedy).text()}}));
}

const bool identityVerbs =
    add({"identity create",
         "NAME",
         "Make an identity for agents to run as",
         {ceilingOption, jsonOption},
         makeIdentity}) &&
    add({"identity delegate",
         "PARENT NAME",
         "Make an identity that may do no more than another",
         {ceilingOption, jsonOption},
         makeIdentity}) &&
    add({"identity ls", "", "List identities, with their tiers and scores", {jsonOption}, listIdentities}) &&
    add({"identity show",
         "NAME",
         "Describe an identity",
         {jsonOption},
         [](const Arguments& arguments) { return callIdentity(arguments, "identity.get"); }}) &&
    add({"identity verify",
         "NAME",
         "Vouch for an identity with your key, which makes it verified",
         {jsonOption},
         [](const Arguments& arguments) { return callIdentity(arguments, "identity.verify"); }}) &&
    add({"identity certify",
         "KEY",
         "Print your certificate for another person's identity",
         {{"days", "N", "How long it lasts (default: 90)"},
          {"json", nullptr, "Print JSON, as it does anyway"}},
         certifyIdentity}) &&
    add({"identity accept",
         "NAME FILE",
         "Take another person's certificate, which makes the identity certified",
         {{"key", "KEY", "The certifier's public key, or a file that holds it"}, jsonOption},
         acceptCertificate}) &&
    add({"identity revoke",
         "NAME",
         "End an identity and its delegates for good, and stop their runs",
         {{"reason", "TEXT", "Why"}, jsonOption},
         [](const Arguments& arguments) {
             return callIdentity(arguments, "identity.revoke",
                                 Json::object({{"reason", arguments.value("reason")}}));
         }});

} // namespace
} // namespace nodgate::cli
