#pragma once

#include "tests/support/process.h"

#include <functional>
#include <memory>

namespace nodgate::test {

/// Where the remote rows of the shared runtime suite place their runs.
class FarSide {
public:
    virtual ~FarSide() = default;

    /// The options of `nodgate run` after `--runtime remote`.
    virtual std::vector<std::string> options() const = 0;
    /// Adds what reaches it, such as a folder on PATH or a key, to the environment of each nodgate command.
    virtual void equip(std::map<std::string, std::string>& environment) const = 0;

    using Maker = std::function<std::unique_ptr<FarSide>()>;
    /// Offers a row to addRuntimeRows(), while the program loads. Its name is "remote-" and a word.
    /// "remote" itself is a real sshd.
    static bool add(const std::string& row, Maker maker);
    /// The row's, made at first use and kept until the test program ends. Null for a local row.
    static FarSide* ofRow(const std::string& row);
};

} // namespace nodgate::test
