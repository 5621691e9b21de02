// What a request or a command line does.

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/cdp/form.h"
#include "core/inspect/body.h"
#include "core/operations/describe.h"
#include "core/operations/form.h"
#include "core/operations/git.h"
#include "core/operations/graphql.h"
#include "core/operations/sql.h"
#include "core/policy/check.h"
#include "core/policy/glob.h"
#include "core/proxy/commands/outlets.h"
#include "core/proxy/secrets.h"
#include "core/proxy/trace_header.h"
#include "core/shell/invocations.h"
#include "core/shell/passwords.h"
#include "tests/fuzz/target.h"

namespace nodgate::fuzz {
namespace {

/// Allows by default, and denies one thing of each kind.
const policy::Policy& lenientPolicy() {
    static const policy::Policy policy = policy::parse(R"(version: 1
network:
  default: allow
  rules: [{host: "*.denied.test", verdict: deny}, {host: a.test, paths: ["/admin/**"], verdict: deny}]
commands: {rules: [{match: git push --force, verdict: deny}, {match: rm -rf, verdict: deny}]}
sql: {default: allow, rules: [{statements: [drop], verdict: deny}]}
tools: {rules: [{tool: "write_*", arguments: {path: "/etc/**"}, verdict: deny}]}
edits: {rules: [{paths: [".github/**"], verdict: deny}]}
)",
                                                       "policy.yaml");
    return policy;
}

bool isAllowed(const Action& action) {
    return policy::decide(lenientPolicy(), action).verdict == Verdict::Allow;
}

/// The first line is the target, the second the Content-Type, and the rest the body.
HttpRequest requestFrom(Input input) {
    HttpRequest request{"POST", {true, {"a.test", 443}, "/"s.append(takeLine(input))}};
    request.headers.push_back({"Content-Type", std::string(takeLine(input))});
    request.body = input;
    return request;
}

FUZZ(shell, "a=1 b=(x y); if [[ $a ]]; then echo \"${a:-$(ls `pwd`)}\" {p,q}{1..3} >&2 | tee <(cat); fi",
     "for f in *.c; do case $f in a|b) rm -r \"$f\";; esac; done; g() { $'\\x67it' push; }; ((i++))",
     "cat <<-E <<<'x' &\n\t$((1+2)) \\\n\tE\nsudo -u x env -S 'A=b timeout 5' sh -c 'eval \"git -C . push\"'",
     "find . -exec xargs -I{} npx --yes x {} \\; ; python3 -m pip install x; mysql -psecret; echo ls | bash",
     "git -c alias.x='!rm -rf' x; trap 'su -c id' EXIT; curl -u me:word https://a.test; watch flock f id") {
    const shell::Reading reading = shell::read(input);
    expect(reading.problem.empty() || !isAllowed(CommandLine{std::string(input)}));
    if (reading.problem.empty()) {
        expect(!isAllowed(CommandLine{"rm -rf x\n"s.append(input)}));
    }
    std::ignore = std::pair(shell::mayRepeat(input), shell::withoutPasswords(input));
    if (input.find('\0') == Input::npos) {
        const shell::Script quoted = shell::read("echo '" + replaced(input, "'", "'\\''") + "'").script;
        expect(quoted.size() == 1 && quoted[0].words.size() == 2 && quoted[0].words[1].shape == input);
        const std::vector<std::string> words = split(input, ' ');
        std::ignore = shell::invocationsOf("/usr/bin/" + (words.empty() ? "" : words[0]), "", words);
    }
    return reading.problem.empty();
}

FUZZ(graphql,
     "graphql\napplication/graphql\nmutation M($a: [Int!] = [1]) @d { x: drop(b: {c: \"\"\"d\"\"\"}) "
     "{ id } ...F ... on T { e } } # note\nfragment F on T { f ...F }",
     "graphql?query=%7Ba%7D\napplication/json\n[{\"query\":\"query "
     "Q{b}\",\"operationName\":\"Q\"},{\"id\":1}]",
     "api\napplication/x-www-form-urlencoded\nquery=subscription+%7Bc%7D") {
    const HttpRequest request = requestFrom(input);
    const auto parsed = attempt([&] { return operations::parseGraphql(request.body); });
    for (const auto& operation : parsed.value_or(std::vector<operations::GraphqlOperation>())) {
        expect(!operation.fields.empty());
        expect(operation.type == "query" || operation.type == "mutation" || operation.type == "subscription");
    }
    expect(operations::describeRequest(request, request.body).items().size() <= operations::mostDescribed);
    return !operations::readGraphql(request, request.body).operations.empty();
}

FUZZ(pkt_line,
     "r.git/git-receive-pack\napplication/x-git-receive-pack-request\n0074" + std::string(40, '0') + " " +
         std::string(40, 'a') + " refs/heads/main\0 report-status0000PACK"s,
     "r.git/info/refs?service=git-upload-pack\n\n",
     "r/git-receive-pack\n\n0034shallow " + std::string(40, 'b') + "000fpush-cert\0\n0000"s) {
    const HttpRequest request = requestFrom(input);
    const auto git = operations::readGit(request, request.body);
    if (!git || !git->refs) {
        return false;
    }
    for (const std::string& ref : *git->refs) {
        expect(request.body.find(ref) != Input::npos);
    }
    return !git->refs->empty();
}

FUZZ(sql, "WITH d AS (DELETE FROM t RETURNING *) SELECT 'a''b', $x$ ; $x$ INTO u FROM d FOR UPDATE; COMMIT",
     "EXPLAIN ANALYZE UPDATE t SET a = (1 + 2); /* /* */ */ DO $$ BEGIN END $$; COPY t TO PROGRAM 'x'",
     "PREPARE p AS INSERT INTO t VALUES (E'\\'') ON CONFLICT (a) DO UPDATE SET a = 1; SET ROLE r") {
    const auto done = attempt([input] { return operations::readSql(input); });
    expect(done || !isAllowed(SqlText{std::string(input)}));
    expect(!isAllowed(SqlText{"DROP TABLE t;"s.append(input)}));
    return done.has_value();
}

FUZZ(form,
     "\nmultipart/form-data; boundary=b\n--b\r\nContent-Disposition: form-data; name=\"f\"; "
     "filename=\"a.txt\"\r\nContent-Transfer-Encoding: base64\r\n\r\naGk=\r\n--b\r\n\r\nx\r\n--b--\r\n",
     "?a=1;b\napplication/x-www-form-urlencoded\npw=hunter22&c=%zz+%41&&=",
     "\napplication/json\n{\"pw\":[\"x\\\"\"]}") {
    const HttpRequest request = requestFrom(input);
    for (const auto& [name, value] : operations::readForm(request.body, "&;")) {
        expect(name.size() + value.size() <= request.body.size());
    }
    std::vector<inspect::Field> fields;
    inspect::addHeadFields(fields, request);
    inspect::addBodyFields(fields, request.body);
    cdp::FormNotes notes;
    notes.add(Json::parse(R"({"passwords":[["pw","hunter22"]],"files":[["a.txt",2]]})"), 0);
    std::ignore = cdp::Form::of({request.headers[0].value, request.body}, notes);
    const auto parts = inspect::formParts(request.body);
    for (const inspect::FormPart& part : parts) {
        expect(liesIn(part.content, request.body));
    }
    return !parts.empty();
}

FUZZ(glob, "/a/**/b*/**\n/a/x/y/bc", "*a*a*a*a*b\naaaaaaaaaaaaaaaa") {
    const Input pattern = takeLine(input);
    const bool matches = policy::globMatches(pattern, input);
    expect(policy::globMatches("**", input) && policy::wildcardMatches(input, input));
    expect(pattern.find('*') != Input::npos || matches == (pattern == input));
    expect(!matches || pattern.find("**") != Input::npos || policy::wildcardMatches(pattern, input));
    return matches;
}

FUZZ(
    check,
    R"({"kind":"http","method":"GET","url":"https://a.test/x/%2e%2e;/b?c","headers":{"Host":"a.test"}})",
    R"({"kind":"http_response","url":"https://a.test/","headers":{"Content-Type":"text/event-stream"},"body":"data: {}"})",
    R"({"kind":"websocket","url":"wss://a.test","frames":[{"opcode":"text","fin":false,"payload":"a"},{"opcode":0}]})",
    R"({"kind":"mcp","messages":[{"id":1,"method":"tools/call","params":{"name":"write_f","arguments":{"path":"/x"}}}]})",
    R"({"kind":"a2a","card":{"name":"a"},"messages":[{"role":"user","parts":[{"kind":"text","text":"hi"}]}]})",
    R"({"kind":"command","argv":["node","npm-cli.js","publish"]})", R"({"kind":"edit","paths":["a/../b"]})",
    R"({"kind":"container","container":"c","argv":["cat","l/x"],"links":{"/l":"../etc"}})",
    R"({"kind":"message","peer":"p","text":"hi"})",
    R"({"kind":"browser","action":"upload","url":"blob:null/x"})") {
    const policy::Decision decision = policy::checkAction(lenientPolicy(), input);
    expect(!decision.rule.empty() && (decision.rule != "unparsed" || decision.verdict != Verdict::Allow));
    expect(jsonOrNull(input).isObject() || decision.verdict == Verdict::Deny);
    return decision.verdict == Verdict::Allow;
}

/// Each line is a header's name, a colon and its value.
FUZZ(headers,
     "Authorization:Basic " + toBase64("me:placeholder-1") +
         "\nX-Note:placeholder-1\nx-api-key:placeholder-1",
     "TraceParent:00-" + std::string(32, 'a') + "-" + std::string(16, 'c') + "-01\ntracestate:a=b") {
    static const proxy::Secrets secrets({{"TOKEN", "placeholder-1", "real-value", {"a.test"}}});
    http::Headers given;
    for (const Input line : sections(input, "\n")) {
        const std::size_t colon = std::min(line.find(':'), line.size());
        given.push_back(
            {std::string(line.substr(0, colon)), std::string(line.substr(std::min(colon + 1, line.size())))});
    }
    // A secret goes only to its own host, and only over TLS.
    for (const char* url : {"https://b.test/", "http://a.test/"}) {
        http::Headers sent = given;
        expect(secrets.swapInto(sent, Url::parse(url)).names.empty() &&
               std::ranges::equal(sent, given, {}, &Header::value, &Header::value));
    }
    const tracing::Span run{std::string(32, 'a'), std::string(16, 'b')};
    expect(tracing::Span::fromJson(proxy::requestSpan(given, run).toJson()).value().traceId == run.traceId);
    proxy::putTraceparent(given, "/", run);
    return !secrets.swapInto(given, Url::parse("https://a.test/")).names.empty();
}

/// The first line is a command, and the rest is the settings of git and of npm.
FUZZ(outlets,
     "git -C sub push -o x\n[branch \"m\"]\n\tremote = up\n[Remote \"up\"]\n\tpushurl = "
     "https://me:word@a.test/r.git/?q",
     "pnpm publish\nregistry=http://a.test:4873/x", "twine upload --repository-url=https://a.test/") {
    const std::string line(takeLine(input));
    const std::vector<std::string> words = split(line, ' ');
    const std::vector<proxy::Outlet> outlets = proxy::outletsOf(
        words, Json::object({{"git", input}, {"npm", input}, {"head", "ref: refs/heads/m"}}));
    expect(proxy::settingsFolder(words, "/w", "cd a && " + line) || outlets.empty());
    for (const proxy::Outlet& outlet : outlets) {
        // The card shows no login, and an approval lets nothing through to another host.
        HttpRequest push{"POST", outlet.url};
        push.url.target += "/git-receive-pack";
        expect(outlet.takes(push) && push.url.endpoint.host.find('@') == Input::npos &&
               push.url.target.find('?') == Input::npos);
        push.url.endpoint.host += ".other";
        expect(!outlet.takes(push));
    }
    return !outlets.empty();
}

} // namespace
} // namespace nodgate::fuzz
