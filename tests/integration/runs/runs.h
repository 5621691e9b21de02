#pragma once

#include "core/base/text.h"
#include "tests/harness/home.h"

namespace nodgate::test {

inline std::string finished(const Home& home, const std::string& script,
                            const std::vector<std::string>& options = {}) {
    std::string run = home.start(script, options);
    home.output({"wait", run});
    return run;
}

inline std::string fileOf(const Home& home, const std::string& run, const std::string& name) {
    const fs::path file = fs::path(home.show(run)["workspace"].str()) / name;
    return fs::exists(file) ? readFile(file, 9999) : "absent";
}

inline Json checkpointsOf(const Home& home, const std::string& run) {
    return Json::parse(home.output({"checkpoints", run, "--json"}));
}

/// Writes run.zip into the home's path(), and returns the status of `verify`.
inline int exportAndVerify(const Home& home, const std::string& run) {
    home.output({"export", run, "-o", "../run.zip"});
    return home.nodgate({"verify", "../run.zip"}).status;
}

} // namespace nodgate::test
