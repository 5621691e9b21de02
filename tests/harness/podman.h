#pragma once

#include "tests/support/process.h"
#include "tests/support/test.h"

namespace nodgate::test {

/// While it lives, a test that root started is the user nodgate-test, and so is all that it starts.
/// The account is made where it is missing. For anyone but root, this does nothing.
class OrdinaryUser {
public:
    OrdinaryUser();
    OrdinaryUser(const OrdinaryUser&) = delete;
    OrdinaryUser& operator=(const OrdinaryUser&) = delete;
    ~OrdinaryUser();

private:
    bool m_wasRoot;
};

/// Real podman for the current user, with storage of its own that holds the image of image.sh.
class Podman {
public:
    static constexpr const char* image = "localhost/nodgate-test";

    Podman();
    Podman(const Podman&) = delete;
    Podman& operator=(const Podman&) = delete;
    ~Podman();

    /// The ordinary user's, made once for each test program. Call it before becoming that user.
    static const Podman& rootless();

    /// What podman needs to find this storage.
    const std::map<std::string, std::string>& environment() const { return m_environment; }
    /// Its standard output; throws unless it exits with 0.
    std::string output(std::vector<std::string> arguments) const;

private:
    TempDir m_folder;
    std::map<std::string, std::string> m_environment;
};

/// A copy of the built programs that every user can run: the build may lie in root's home.
fs::path sharedPrograms();

} // namespace nodgate::test
