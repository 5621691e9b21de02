#pragma once

#include "core/base/paths.h"
#include "core/bundle/export.h"
#include "core/receipts/ledger.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

#include <sys/resource.h>

namespace nodgate::test {

/// A state folder with a real key, database and ledger.
struct Home {
    Home();

    /// Replaces the ledger, as a restarted daemon does.
    void reopen();
    /// Starts one piece of work and returns its failure once the ledger has tried it.
    static std::string await(const std::function<void(receipts::Ledger::Done)>& start);
    void flush() const;
    std::string append(const std::string& run, const Event& event) const;
    /// Opens a run that holds a transcript and five receipts: start, ask, allow, result and deny.
    void play(const Json& record) const;
    std::string seal(const Json& record, const std::string& patch = "+new\n") const;
    fs::path exportRun(const Json& record, std::string_view livePatch = "") const;
    Json lastReceipt(const std::string& run) const;

    TempDir folder;
    Paths paths;
    receipts::SigningKey key;
    std::unique_ptr<store::Store> store;
    std::unique_ptr<receipts::Ledger> ledger;
};

Json sampleRecord(const std::string& id);
Outcome verify(const fs::path& bundle, const std::vector<std::string>& options = {});

/// Stands in for a full disk: while it lives, no write reaches past `bytes` of any file.
class FileSizeLimit {
public:
    explicit FileSizeLimit(rlim_t bytes);
    ~FileSizeLimit();

private:
    rlimit m_before{};
};

/// A bundle taken apart, to be changed and packed again.
struct Unpacked {
    explicit Unpacked(const fs::path& bundle);

    std::string& operator[](const std::string& name);
    void remove(const std::string& name);
    std::vector<std::string> receipts();
    void setReceipts(const std::vector<std::string>& lines);
    /// Does what a forger who holds `key` would: makes the manifest fit the files, and signs it.
    void signAgain(const receipts::SigningKey& key, const std::function<void(Json&)>& edit = {});
    /// A zip of stored entries. It allows what zip libraries refuse to write.
    std::string packed() const;

    std::vector<std::pair<std::string, std::string>> files;
};

/// `object` with a new signature in place of its old one.
std::string signedAgain(const receipts::SigningKey& key, receipts::Purpose purpose, const Json& object);

} // namespace nodgate::test
