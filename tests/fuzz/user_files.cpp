// Files that people write, or that come with a repository.

#include "core/agents/profile.h"
#include "core/base/text.h"
#include "core/dotfiles/cleanse.h"
#include "core/dotfiles/dotfiles.h"
#include "core/dotfiles/formats.h"
#include "core/drafting/openshell.h"
#include "core/policy/presets.h"
#include "core/skills/front_matter.h"
#include "core/skills/manifest.h"
#include "core/skills/needs.h"
#include "core/supervisor/workspace_settings.h"
#include "core/telemetry/settings.h"
#include "core/workflow/definition.h"
#include "core/yamledit/document.h"
#include "runtimes/container/devcontainer.h"
#include "tests/fuzz/target.h"

#include <set>

namespace nodgate::fuzz {
namespace {

constexpr const char* yamlSample =
    "a: &x [1, 'two', {b: \"c\\n\"}] # note\nd:\n  - *x\n  - e: |\n      text\n    f: ~\n";

Json treeOf(const yaml::Node& node) {
    Json tree;
    for (const yaml::Node& item : node.isList() ? node.items() : std::vector<yaml::Node>()) {
        tree.push(treeOf(item));
    }
    for (const yaml::Node& entry : node.isMap() ? node.entries() : std::vector<yaml::Node>()) {
        tree.set(entry.key(), treeOf(entry));
    }
    return node.isList() || node.isMap() ? tree
                                         : attempt([&] { return Json(node.string()); }).value_or(Json());
}

FUZZ(yaml, yamlSample, "%YAML 1.2\n---\n? a\n: !!str >-\n  b\n<<: {c: d}\n...\n", "\xFF\xFEk\0:\0 \0v\0"s) {
    const auto read = [](Input text) {
        return attempt([text] { return treeOf(yaml::Node::parse(text, "f")); });
    };
    const auto tree = read(input);
    if (tree && isHarmless(input, "\n") && !input.starts_with("\xEF\xBB\xBF")) {
        expect(read("\xEF\xBB\xBF" + replaced(input, "\n", "\r\n")) == tree);
    }
    return tree.has_value();
}

FUZZ(yaml_edit, "d[1].f\nit's: new\na: [1, {b: \"c\"}] # note\nd:\n  - 'x'\n  - e: y # z\n    f:\n",
     "x.y\n1\n{x: {}, z: [a,\n b]}\n", "a[0]\n\n"s + yamlSample) {
    const yamledit::Path path = yamledit::parsePath(takeLine(input));
    const Json value = takeLine(input);
    const std::string text = cleanText(input);
    const auto document = attempt([&] { return yamledit::Document(text); });
    if (!document || path.empty() || !isUtf8(value.str() + join(path, " "))) {
        return false;
    }
    yamledit::Document changed = *document;
    const bool done = succeeds([&] { changed.set(path, value); });
    expect(done ? yamledit::Document(changed.text()).at(path) == value : changed.text() == text);
    changed = *document;
    expect(succeeds([&] { changed.append(path, value); }) || changed.text() == text);
    changed = *document;
    expect(succeeds([&] { changed.remove(path); }) || changed.text() == text);
    return done;
}

/// A gate and a bundle get the policy in these forms.
void expectSameAfterWriting(const policy::Policy& read) {
    const std::string canonical = policy::canonicalText(read);
    expect(policy::canonicalText(policy::parse(canonical, "other.yaml")) == canonical);
    expect(policy::canonicalText(policy::fromJson(Json::parse(policy::toJson(read).dump()))) == canonical);
}

FUZZ(policy, R"(version: 1
network:
  default: Ask
  rules: [{host: "*.a.test", ports: [443], methods: [get], paths: ["/r/**"], verdict: allow}]
  resolve: {"a.test:443": "127.0.0.1:1"}
  limits: [{per: run, bytes_received: 2GiB}]
  upstream_proxy: http://p.test:3128
secrets: [{env: TOKEN, hosts: [a.test], optional: true}]
files: {read: [/opt], hide: ["*.pem"]}
)",
     R"(version: 1
commands: {rules: [{match: git push, verdict: ask, unless: isolated}]}
tools: {default: ask, rules: [{server: f, tool: "r*", arguments: {path: "/w/**"}, verdict: allow}]}
sql: {rules: [{statements: [select], verdict: allow}]}
edits: {rules: [{paths: [a], verdict: deny}]}
inspect: {secrets: warn}
threat: {narrow: 5, pause: off}
identity: {tier: verified, score: 5}
approvals: {timeout: 9}
ceilings: [{name: c, policy: "version: 1\nmode: audit"}]
)",
     std::string(policy::presetText("strict")), std::string(policy::presetText("github")),
     std::string(policy::presetText("git"))) {
    const auto read = attempt([input] { return policy::parse(input, "policy.yaml"); });
    if (read) {
        expectSameAfterWriting(*read);
    }
    return read.has_value();
}

FUZZ(openshell, R"(version: 1
filesystem_policy: {include_workdir: true, read_only: [/usr, /opt], read_write: [/data]}
network_policies:
  p:
    binaries: [{path: "/opt/*/tool"}]
    endpoints:
      - {host: "**.a.test", ports: [443], protocol: rest, access: read-only}
      - {host: 10.1.2.3, port: 80, allowed_ips: [10.0.0.0/8]}
      - host: b.test
        port: 443
        protocol: rest
        rules: [{allow: {method: GET, path: "/a/*/[bc]?", query: {tag: "v*"}}}]
        deny_rules: [{method: "*", path: "/a/x/**"}]
      - {host: c.test, port: 443, protocol: graphql, rules: [{allow: {operation_type: query, fields: [f]}}]}
)") {
    const auto draft =
        attempt([input] { return drafting::importOpenShell(input, "f", [](const fs::path&, bool) {}); });
    if (draft) {
        expect(draft->policy.network.fallback == Verdict::Deny);
        expectSameAfterWriting(draft->policy);
    }
    return draft.has_value();
}

FUZZ(workflow, R"(version: 1
name: w
identities: [i]
defaults: {runtime: sandbox, repo: none, timeout: 10m}
nodes:
  a: {command: x, identity: i, retries: 1, inputs: [./f], outputs: [o], policy: strict}
  b: {agent: claude, identity: i, task: t, inputs: [a/o], approves: [o]}
  c: {gate: Go on, needs: [b], inputs: [a/o]}
  d: {command: [y, z], inputs: [{from: a/o, approved_by: [b, c]}]}
)") {
    const auto read = attempt([input] { return workflow::Definition::parse(input, "/w/workflow.yaml"); });
    if (!read) {
        return false;
    }
    // Every node can run in the end, and no name of a file leaves its folder.
    std::set<std::string> done;
    for (std::size_t round = 0; round < read->nodes.size(); ++round) {
        for (const workflow::Node& node : read->nodes) {
            if (std::ranges::all_of(node.needs, [&done](const auto& need) { return done.contains(need); })) {
                done.insert(node.name);
            }
            for (const std::string& output : node.outputs) {
                expect(isWithin((fs::path("/out") / output).lexically_normal(), "/out"));
            }
        }
    }
    expect(done.size() == read->nodes.size());
    return true;
}

FUZZ(profile, R"(version: 1
extends: codex
title: Mine
environment: {A: b}
home: {.c/d.json: '{"k": "{tail:OPENAI_API_KEY}{placeholder:X}{directory}"}'}
)",
     R"(version: 1
program: mine
arguments: {task: ["{task}"], resume: [-c]}
hooks: {input: {tool: t, arguments: a}, shell: {Bash: {command: c}}, replies: {deny: '"{reason}"'}}
)") {
    putFile("profile.yaml", input);
    const auto read = attempt([] { return agents::loadProfile("./profile.yaml", fs::current_path(), {}); });
    if (read) {
        expect(!read->commandFor({.task = "t", .folders = {"/f"}}).empty());
        for (const auto& file : read->homeFiles("/w", {{"X", "x"}})) {
            expect(isWithin((fs::path("/home") / file.first).lexically_normal(), "/home"));
        }
    }
    return read.has_value();
}

FUZZ(settings,
     "version: 1\notlp:\n  endpoint: https://o.test/\n  decisions: false\n"
     "  headers: {A: 'Bearer ${secret:T}', B: '${file:t}'}\nocsf: {file: /e.jsonl}\n",
     "version: 1\nrepositories:\n  /w: {setup: make, memory: 1G, cpus: 2, publish: [3000], cache: [npm]}\n") {
    putFile("repositories.yaml", input);
    attempt([] { return supervisor::repositorySettings("repositories.yaml", "/w", "/home"); });
    const auto read = attempt([input] { return telemetry::Settings::parse(input, "/c/telemetry.yaml"); });
    for (const telemetry::HeaderSetting& header : read.value_or(telemetry::Settings()).headers) {
        expect((header.name + header.before + header.after).find_first_of("\r\n") == Input::npos);
    }
    return read.has_value();
}

FUZZ(devcontainer, R"({ // note
"image": "a.test/b:1", /* "x" */ "containerEnv": {"A": "${localEnv:B:c}//",}, "remoteEnv": {"P": "${containerEnv:A}"},
"postCreateCommand": {"a": ["npm", "it's"], "b": "make"}, "mounts": ["x",], })") {
    const auto read = attempt([input] { return runtime::DevContainer::parse(input, "devcontainer.json"); });
    if (read) {
        expect(!read->image.starts_with('-'));
        for (const auto& variable : read->variables) {
            expect(variable.first.find('=') == Input::npos);
        }
    }
    return read.has_value();
}

FUZZ(
    dotfiles,
    "model = 'm'\nwhen = 2020-01-02\n[a.\"b.c\"]\napi_key = \"x\"\nl = [1, 2.5, {d = true}]\n[[e]]\n",
    "{/* note */ \"env\": {\"TOKEN\": \"x\"}, \"u\": \"https://me:word@a.test\", // more\n\"l\": [null,],}") {
    bool taken = false;
    for (const char* name : {"a.toml", "a.json"}) {
        if (const auto read = attempt([&] { return dotfiles::parseSettings(name, input); })) {
            std::vector<std::string> removed;
            const Json clean = dotfiles::cleansed(*read, {"a.*.l"}, {}, removed);
            const Json again = dotfiles::parseSettings(name, dotfiles::writeSettings(name, clean));
            expect(again.members().size() == clean.members().size());
            const std::string required = dotfiles::writeSettings(name, Json::object({{"a", 1}}));
            expect(dotfiles::parseSettings(name, dotfiles::merged(name, input, required))["a"] == Json(1));
            taken = true;
        }
    }
    return taken;
}

/// The sections are SKILL.md and the permissions.
FUZZ(skill,
     "---\nname: Pdf Tools\ndescription: >\n  Reads: PDFs\nlicense: MIT\n---\nText\f"
     "version: 1\nhosts: [{host: a.test, methods: [GET]}]\ncommands: [git status]\n",
     "---\r\ndescription: a: \"b\r\n---\r\n") {
    static const receipts::SigningKey key(receipts::SigningKey::Seed{3});
    attempt([input] { return skills::Manifest::read(input, "/s"); });
    const std::vector<Input> files = sections(input, "\f");
    skills::Package package{{skills::instructionsFile, {std::string(files[0])}}};
    if (files.size() > 1) {
        package[skills::permissionsFile].bytes = files[1];
    }
    std::vector<std::string> warnings;
    const auto manifest = attempt([&] { return skills::Manifest::sign(package, "/skill", key, warnings); });
    if (manifest) {
        package[skills::manifestFile].bytes = manifest->text();
        expect(skills::Manifest::verify(package, "/skill").digest() == manifest->digest());
        std::ignore = skills::shortfalls(manifest->needs(), {}, "/home");
    }
    return manifest.has_value();
}

} // namespace
} // namespace nodgate::fuzz
