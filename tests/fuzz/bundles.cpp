// The bundle reader. Anyone can sign a bundle, so most of it must stand what a signer makes up.

#include "core/base/text.h"
#include "core/bundle/format.h"
#include "core/bundle/verify.h"
#include "core/bundle/workflow_report.h"
#include "core/bundle/zip_reader.h"
#include "core/identity/statement.h"
#include "core/receipts/receipt.h"
#include "runtimes/process/memory_file.h"
#include "tests/fuzz/target.h"

#include <zlib.h>

namespace nodgate::fuzz {
namespace {

using Files = std::map<std::string, std::string>;
using receipts::Purpose;

constexpr auto broken = bundle::Verification::Status::Broken;

const receipts::SigningKey& forgersKey() {
    static const receipts::SigningKey key(receipts::SigningKey::Seed{1});
    return key;
}

std::string littleEndian(std::uint64_t value, int bytes) {
    std::string out;
    for (; bytes > 0; --bytes, value >>= 8) {
        out += static_cast<char>(value);
    }
    return out;
}

std::string zipOf(const Files& files, bool deflate = false) {
    std::string body;
    std::string directory;
    for (const auto& [name, content] : files) {
        const std::string packed = deflate ? deflated(content, -15) : content;
        const uLong crc = crc32_z(0, reinterpret_cast<const Bytef*>(content.data()), content.size());
        const std::string fields = littleEndian(20, 4) + littleEndian(deflate ? 8 : 0, 6) +
                                   littleEndian(crc, 4) + littleEndian(packed.size(), 4) +
                                   littleEndian(content.size(), 4) + littleEndian(name.size(), 4);
        directory +=
            join({"PK\1\2\24\3", fields, littleEndian(0, 10), littleEndian(body.size(), 4), name}, "");
        body += join({"PK\3\4", fields, name, packed}, "");
    }
    const std::string count = littleEndian(files.size(), 2);
    return body + directory + "PK\5\6" + littleEndian(0, 4) + count + count +
           littleEndian(directory.size(), 4) + littleEndian(body.size(), 6);
}

/// The same with the end records of zip64.
std::string zip64Of(const Files& files) {
    std::string zip = zipOf(files);
    const std::size_t end = zip.size() - 22;
    const std::string count = littleEndian(files.size(), 8);
    const std::string four(4, '\0');
    return zip.insert(end, "PK\6\6" + littleEndian(44, 8) + "\55\0\55\0"s + four + four + count + count +
                               zip.substr(end + 12, 4) + four + zip.substr(end + 16, 4) + four + "PK\6\7" +
                               four + littleEndian(end, 8) + littleEndian(1, 4));
}

fs::path pathOf(const Fd& file) {
    return "/proc/self/fd/" + std::to_string(file.get());
}

bundle::Verification verified(const std::string& zip) {
    return bundle::verifyBundle(pathOf(runtime::memoryFile(zip)));
}

FUZZ(zip, zipOf({{"manifest.json", "{}"}, {"a/b", std::string(99, 'x')}}, true),
     zipOf({{"policy/", ""}, {"a", "b"}}), zip64Of({{"a", "b"}})) {
    const Fd file = runtime::memoryFile(input);
    expect(bundle::verifyBundle(pathOf(file)).status == broken);
    return attempt([&file] {
               const bundle::ZipReader zip(pathOf(file));
               for (const auto& [name, entry] : zip.entries()) {
                   std::string content;
                   zip.read(entry, [&content](Input bytes) { content += bytes; });
                   expect(content.size() == entry.size &&
                          crc32_z(0, reinterpret_cast<const Bytef*>(content.data()), content.size()) ==
                              entry.crc);
               }
               return true;
           })
        .has_value();
}

Json digestOf(Input bytes) {
    return Json::object({{"sha256", sha256Hex(bytes)}, {"bytes", bytes.size()}});
}

/// Signatures take most of a target's time, so none is made for what mutation has only garbled.
bool isWorthForging(Input lines) {
    constexpr int mostLines = 24;
    for (int count = 0; !lines.empty(); ++count) {
        if (count == mostLines || !jsonOrNull(takeLine(lines)).isObject()) {
            return false;
        }
    }
    return true;
}

/// Makes a bundle whose digests, links and signatures all hold, from lines of JSON: what to lay over a
/// sound manifest, and then over each receipt.
class Forger {
public:
    /// `values` stand in for the strings that are their names, such as "$key".
    Forger(bool workflow, Json values) : m_workflow(workflow), m_values(std::move(values)) {
        m_values.set("$key", forgersKey().publicText())
            .set("$sha", sha256Hex("x"))
            .set("$file", digestOf("x"));
        for (const std::string& name :
             workflow
                 ? Seeds{bundle::workflowName, bundle::artifactFolder + sha256Hex("x")}
                 : Seeds{bundle::transcriptName, receipts::patchName, receipts::policyName(sha256Hex("x"))}) {
            files[name] = "x";
        }
        files[bundle::reportName] = "x";
    }

    void forge(Input lines, const std::string& id) {
        const Json changes = jsonOrNull(takeLine(lines));
        const char* subject = m_workflow ? "workflow" : "run";
        record = laidOver(Json::object({{"id", id}, {"name", "t"}, {"task", "t"}}), changes[subject]);
        std::string& chain = files[bundle::receiptsName];
        while (!lines.empty()) {
            receipts.push_back(laidOver(Json::object({{"v", 1},
                                                      {"run", id},
                                                      {"seq", receipts.size() + 1},
                                                      {"task", sha256Hex("t")},
                                                      {"policy", sha256Hex("x")},
                                                      {"prev", head}}),
                                        jsonOrNull(takeLine(lines))));
            const std::string line = withSignature(forgersKey(), Purpose::Receipt, receipts.back().dump());
            head = sha256Hex(line);
            chain += line + '\n';
        }
        Json listed;
        for (const auto& [name, content] : files) {
            listed.set(name, digestOf(content));
        }
        const bool sealed = !receipts.empty() && receipts.back()["kind"].str() == "seal";
        const Json manifest = Json::object(
            {{"format", m_workflow ? bundle::workflowFormatName : bundle::formatName},
             {"version", bundle::formatVersion},
             {"key", forgersKey().publicText()},
             {subject, record},
             {"chain", Json::object({{"receipts", receipts.size()}, {"head", head}, {"sealed", sealed}})},
             {"files", listed}});
        files[bundle::manifestName] =
            withSignature(forgersKey(), Purpose::Manifest, laidOver(manifest, changes).dump()) + '\n';
    }

    Files files;
    Json record;
    std::vector<Json> receipts;
    std::string head = std::string(64, '0');

private:
    Json laidOver(Json under, const Json& over) const {
        for (const auto& [name, value] : over.members()) {
            under.set(name, under[name].isObject() && value.isObject() ? laidOver(under[name], value)
                                                                       : filled(value));
        }
        return under;
    }

    /// An object with a "type" is a statement, and gets its signature.
    Json filled(const Json& value) const {
        if (value.isArray()) {
            Json items = Json::array();
            for (const Json& item : value.items()) {
                items.push(filled(item));
            }
            return items;
        }
        if (!value.isObject()) {
            return m_values.has(value.str()) ? m_values[value.str()] : value;
        }
        Json object = laidOver(Json::object(), value);
        const std::string& type = value["type"].str();
        const Purpose purpose = type == "approval"     ? Purpose::Approval
                                : type == "delegation" ? Purpose::Delegation
                                                       : Purpose::Identity;
        return type.empty() ? object
                            : attempt([&] {
                                  return identity::signStatement(forgersKey(), purpose, type, object);
                              }).value_or(object);
    }

    bool m_workflow;
    Json m_values;
};

bool checkForged(Forger& forged, Input input) {
    if (verified(zipOf(forged.files)).status == broken) {
        return false;
    }
    // One changed bit anywhere breaks it.
    const std::size_t choice = std::hash<Input>()(input);
    std::string& content =
        std::next(forged.files.begin(), static_cast<int>(choice % forged.files.size()))->second;
    content[(choice >> 8) % content.size()] ^= 1;
    expect(verified(zipOf(forged.files)).status == broken);
    return true;
}

template <typename Report, typename... Patch>
void checkReport(const Forger& forged, Patch... patch) {
    Report report;
    for (const Json& receipt : forged.receipts) {
        report.addReceipt(receipt);
    }
    const std::string page = report.html(forged.record, "key", patch...);
    expect(isUtf8(page) && page.find("<script") == Input::npos);
}

constexpr const char* forgedRun = R"({"run":{"identity":{"key":"$key"},"command":["<script>"]}}
{"kind":"start","detail":{"workflow":"f","node":"a","inputs":[],"identity":{"name":"i","key":"$key","user":"$key","tier":"verified","score":1},"delegation":{"chain":[{"credential":{"type":"identity","name":"i","key":"$key"},"voucher":{"type":"voucher","key":"$key"}}],"grant":{"type":"delegation","run":"a1","policy":"$sha","score":1}}}}
{"kind":"http","verdict":"ask","summary":"<script>","detail":{"findings":[{"id":"<script>"}]}}
{"kind":"result","detail":{"of":2,"status":200}}
{"kind":"seal","detail":{"receipts":4,"transcript":"$file","patch":"$file","exit_code":0,"lost_chunks":1}})";

FUZZ(bundle, forgedRun, R"({}
{"kind":"seal","detail":{"receipts":1}}
{"kind":"reopen"}
{"kind":"screenshot","detail":{"file":"report.html","sha256":"$sha"}})") {
    if (!isWorthForging(input)) {
        return false;
    }
    Forger run(false, {});
    run.forge(input, "a1");
    checkReport<bundle::Report>(run, input);
    return checkForged(run, input);
}

/// The run of a node comes first, and an empty line after it.
FUZZ(workflow_bundle, forgedRun + R"(

{}
{"kind":"start","detail":{"nodes":[{"name":"a"},{"name":"g","kind":"gate","needs":["a"],"inputs":[{"name":"o","from":"a","output":"o"}],"approves":["o"]},{"name":"b","inputs":[{"name":"o","from":"a","output":"o","approved_by":["g"]}]}]}}
{"kind":"node.start","detail":{"node":"a","run":"a1","inputs":[]}}
{"kind":"node.end","detail":{"node":"a","run":"a1","state":"succeeded","seal":"$seal","outputs":[{"name":"o","sha256":"$sha"}]}}
{"kind":"node.start","detail":{"node":"g","inputs":[{"name":"o","sha256":"$sha"}]}}
{"kind":"gate","verdict":"allow","by":"user","detail":{"node":"g"}}
{"kind":"approval.signed","detail":{"node":"g","artifact":{"name":"o"},"signed":{"type":"approval","workflow":"f","node":"g","artifact":"o","sha256":"$sha"}}}
{"kind":"node.end","detail":{"node":"g","state":"succeeded"}}
{"kind":"node.start","detail":{"node":"b","inputs":[{"name":"o","sha256":"$sha"}]}}
{"kind":"end","detail":{"state":"failed"}}
{"kind":"seal","detail":{"receipts":10}})"s) {
    const std::vector<Input> parts = sections(input, "\n\n");
    if (!isWorthForging(parts.back()) || !isWorthForging(parts.front())) {
        return false;
    }
    Forger run(false, {});
    run.forge(parts.front(), "a1");
    Forger workflow(
        true, Json::object({{"$seal", Json::object({{"sha256", run.head}, {"seq", run.receipts.size()}})}}));
    workflow.files[bundle::runBundleName("a1")] = zipOf(run.files);
    workflow.forge(parts.back(), "f");
    checkReport<bundle::WorkflowReport>(workflow);
    return checkForged(workflow, input);
}

} // namespace
} // namespace nodgate::fuzz
