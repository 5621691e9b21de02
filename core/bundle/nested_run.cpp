#include "core/bundle/nested_run.h"

#include "core/base/error.h"
#include "core/base/fd.h"
#include "core/base/paths.h"
#include "core/bundle/verify.h"

#include <fcntl.h>
#include <unistd.h>

namespace nodgate::bundle {
namespace {

/// Trouble here says nothing about the bundle, so it is no refusal.
Error noScratchSpace(const std::string& folder) {
    return badInput(systemError("cannot unpack a run's bundle in " + folder).what(),
                    "Set TMPDIR to a folder that has room.");
}

} // namespace

ProvenRun proveNestedRun(const std::string& id, const receipts::PublicKey& signer, std::uint64_t& budget,
                         const std::function<void(const Sink&)>& produce) {
    const std::string folder = environmentValue("TMPDIR").empty() ? "/tmp" : environmentValue("TMPDIR");
    std::string name = folder + "/nodgate-XXXXXX";
    const Fd scratch(::mkostemp(name.data(), O_CLOEXEC));
    if (!scratch || ::unlink(name.c_str()) != 0) {
        throw noScratchSpace(folder);
    }
    produce([&](std::string_view bytes) {
        if (::write(scratch.get(), bytes.data(), bytes.size()) != std::ssize(bytes)) {
            throw noScratchSpace(folder);
        }
    });
    ProvenRun run;
    const auto keep = [&run](const Json& receipt, const std::string& digest) {
        if (receipt["seq"].integer() == 1) {
            run.start = receipt["detail"];
        } else if (receipt["kind"].str() == "seal") {
            run.seals[digest] = receipt;
        }
    };
    const Verification result =
        verifyNested("/proc/self/fd/" + std::to_string(scratch.get()), signer, budget, keep);
    if (result.status == Verification::Status::Broken || result.run != id) {
        throw refused(runBundleName(id) + ": " +
                      (result.problem.empty() ? "it is another run's" : result.problem));
    }
    run.receipts = result.receipts;
    run.gaps = result.gaps;
    return run;
}

} // namespace nodgate::bundle
