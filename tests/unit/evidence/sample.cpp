#include "tests/unit/evidence/sample.h"

#include "core/base/text.h"
#include "core/bundle/zip_reader.h"
#include "core/receipts/receipt.h"

#include <zlib.h>

#include <csignal>
#include <future>

namespace nodgate::test {
namespace {

std::string littleEndian(std::uint64_t value, int width) {
    std::string bytes;
    for (; width > 0; --width, value >>= 8) {
        bytes += static_cast<char>(value & 0xFF);
    }
    return bytes;
}

} // namespace

Home::Home()
    : paths(Paths::under(folder.path())), key(receipts::SigningKey::loadOrCreate(paths.signingKey())),
      store(std::make_unique<store::Store>(paths.database())) {
    reopen();
}

void Home::reopen() {
    ledger.reset();
    ledger = std::make_unique<receipts::Ledger>(paths.database(), key, [](const auto& calls) { calls(); });
}

std::string Home::await(const std::function<void(receipts::Ledger::Done)>& start) {
    const auto outcome = std::make_shared<std::promise<std::string>>();
    std::future<std::string> future = outcome->get_future();
    start([outcome](const std::string& failure, std::int64_t) { outcome->set_value(failure); });
    return future.get();
}

void Home::flush() const {
    await([&](const auto& done) { ledger->flush(done); });
}

std::string Home::append(const std::string& run, const Event& event) const {
    return await([&](const auto& done) { ledger->append(run, event, done); });
}

void Home::play(const Json& record) const {
    const std::string& run = record["id"].str();
    const std::string request = "POST https://api.test/releases";
    ledger->open(record, "version: 1\n", {"start", "", "", "Started in a sandbox", "user:dev via cli"}, {});
    ledger->addChunk(run, {.kind = 'r', .data = "100x30"});
    ledger->addChunk(run, {.ms = 5, .data = "price: \xE2\x82"});
    ledger->addChunk(run, {.ms = 1250, .data = "\xAC \xFF\x1B[0m\r\n"});
    ledger->append(run, {"http", "ask", "network.default", request, "policy"});
    ledger->append(run, {"http", "allow", "approval", request, "user:dev via window"});
    ledger->append(run, {"result", "", "", "201, 48 bytes", "gate", Json::object({{"decision", 3}})});
    ledger->append(run, {"http", "deny", "network.rules[0]", "GET https://ads.test/", "policy"});
    flush();
}

std::string Home::seal(const Json& record, const std::string& patch) const {
    Json ended = record;
    ended.set("state", "exited").set("exit_code", 0);
    return await([&](const auto& done) { ledger->seal(ended, patch, {}, done); });
}

fs::path Home::exportRun(const Json& record, std::string_view livePatch) const {
    fs::path out = folder.path() / (randomHex(4) + ".zip");
    bundle::exportBundle(*store, key, record, livePatch, out);
    return out;
}

Json Home::lastReceipt(const std::string& run) const {
    return Json::parse(store->lastReceipt(run).line);
}

Json sampleRecord(const std::string& id) {
    const Json control = Json::object(
        {{"title", "Network"}, {"level", "enforced"}, {"detail", "The gate is the only way out."}});
    return Json::object({{"id", id},
                         {"name", "release"},
                         {"task", "Publish the release"},
                         {"runtime", "sandbox"},
                         {"state", "running"},
                         {"controls", Json::array({control})}});
}

Outcome verify(const fs::path& bundle, const std::vector<std::string>& options) {
    Command command{.arguments = {program("nodgate"), "verify", bundle}};
    command.arguments.insert(command.arguments.end(), options.begin(), options.end());
    return execute(command);
}

FileSizeLimit::FileSizeLimit(rlim_t bytes) {
    std::signal(SIGXFSZ, SIG_IGN);
    ::getrlimit(RLIMIT_FSIZE, &m_before);
    const rlimit limit{bytes, m_before.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &limit);
}

FileSizeLimit::~FileSizeLimit() {
    ::setrlimit(RLIMIT_FSIZE, &m_before);
}

Unpacked::Unpacked(const fs::path& bundle) {
    const bundle::ZipReader zip(bundle);
    for (const auto& [name, entry] : zip.entries()) {
        std::string& content = (*this)[name];
        zip.read(entry, [&content](std::string_view bytes) { content += bytes; });
    }
}

std::string& Unpacked::operator[](const std::string& name) {
    for (auto& file : files) {
        if (file.first == name) {
            return file.second;
        }
    }
    return files.emplace_back(name, "").second;
}

void Unpacked::remove(const std::string& name) {
    std::erase_if(files, [&name](const auto& file) { return file.first == name; });
}

std::vector<std::string> Unpacked::receipts() {
    return split(trimmed((*this)["receipts.jsonl"]), '\n');
}

void Unpacked::setReceipts(const std::vector<std::string>& lines) {
    (*this)["receipts.jsonl"] = lines.empty() ? "" : join(lines, "\n") + "\n";
}

void Unpacked::signAgain(const receipts::SigningKey& key, const std::function<void(Json&)>& edit) {
    Json digests;
    for (const auto& [name, content] : files) {
        if (name != "manifest.json") {
            digests.set(name, Json::object({{"sha256", sha256Hex(content)}, {"bytes", content.size()}}));
        }
    }
    Json manifest = Json::parse((*this)["manifest.json"]);
    manifest.set("files", digests).set("key", key.publicText());
    if (edit) {
        edit(manifest);
    }
    (*this)["manifest.json"] = signedAgain(key, receipts::Purpose::Manifest, manifest) + "\n";
}

std::string Unpacked::packed() const {
    std::string body;
    std::string directory;
    for (const auto& [name, content] : files) {
        const uLong crc = crc32_z(0, reinterpret_cast<const Bytef*>(content.data()), content.size());
        const std::string fields = littleEndian(20, 10) + littleEndian(crc, 4) +
                                   littleEndian(content.size(), 4) + littleEndian(content.size(), 4) +
                                   littleEndian(name.size(), 4);
        directory +=
            join({"PK\1\2\24\3", fields, littleEndian(0, 10), littleEndian(body.size(), 4), name}, "");
        body += join({"PK\3\4", fields, name, content}, "");
    }
    const std::string count = littleEndian(files.size(), 2);
    return body + directory + "PK\5\6" + littleEndian(0, 4) + count + count +
           littleEndian(directory.size(), 4) + littleEndian(body.size(), 6);
}

std::string signedAgain(const receipts::SigningKey& key, receipts::Purpose purpose, const Json& object) {
    Json::Object members = object.members();
    std::erase_if(members, [](const Json::Member& member) { return member.first == "sig"; });
    return receipts::withSignature(key, purpose, Json(members).dump());
}

} // namespace nodgate::test
