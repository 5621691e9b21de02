#include "app/broker/refresh.h"

#include "app/broker/login_file.h"
#include "app/broker/token_request.h"
#include "core/base/clock.h"
#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/fd.h"
#include "core/base/steady.h"
#include "runtimes/dialing/access.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace nodgate::broker {
namespace {

constexpr std::int64_t lockPatienceMs = 45'000;
/// An agent's lock that nobody has touched for this long was left by a crash.
constexpr std::int64_t abandonedLockMs = 40'000;

/// A refresh token works once, so only one program may spend it. Other daemons heed a lock on the file's
/// folder, and the user's own agent heeds the folder `own`, if any.
class RefreshLock {
public:
    RefreshLock(const fs::path& folder, const fs::path& own)
        : m_folder(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
        // Once the token is spent, its successor must have a place to go.
        if (!m_folder || ::access(folder.c_str(), W_OK) != 0) {
            throw systemError("cannot write in " + folder.string());
        }
        const std::int64_t deadline = steadyMs() + lockPatienceMs;
        while ((::flock(m_folder.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) || !take(own)) {
            if (steadyMs() > deadline) {
                throw refused("another program keeps it locked");
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
        }
    }
    RefreshLock(const RefreshLock&) = delete;
    RefreshLock& operator=(const RefreshLock&) = delete;
    ~RefreshLock() { ::rmdir(m_made.c_str()); }

    const fs::path& made() const { return m_made; }

private:
    bool take(const fs::path& own) {
        if (::mkdir(own.c_str(), 0700) == 0) {
            m_made = own;
            return true;
        }
        struct stat status {};
        return errno != EEXIST ||
               (::lstat(own.c_str(), &status) == 0 && nowMs() - status.st_mtime * 1000 > abandonedLockMs);
    }

    Fd m_folder;
    fs::path m_made;
};

bool isDue(const LoginFile& file, const Json& job) {
    const bool late = file.expiresMs() != 0 && file.expiresMs() <= nowMs() + job["margin_ms"].integer();
    return !file.token().empty() && (late || file.token() == job["stale"].str());
}

/// An agent empties the file before it writes it, so a broken one may be whole in a moment.
LoginFile settledLogin(const agents::Login& login, const fs::path& path) {
    for (int tries = 40; tries > 0 && fs::exists(path); --tries) {
        try {
            return {login, path};
        } catch (const Error&) {
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
        }
    }
    return {login, path};
}

/// False where another program was first.
bool renew(const agents::Login& login, const fs::path& path, const Json& job) {
    const agents::Refresh& refresh = login.refresh;
    const fs::path named = job["path"].str();
    const std::string before = LoginFile(login, path).token();
    const RefreshLock lock(path.parent_path(),
                           refresh.lock.empty() ? "" : named.parent_path() / refresh.lock);
    const LoginFile file(login, path);
    if (file.token() != before || !isDue(file, job)) {
        return false;
    }
    if (file.refreshToken().empty()) {
        throw refused("it has no refresh token");
    }
    Json fields = Json::object({{"grant_type", "refresh_token"},
                                {"refresh_token", file.refreshToken()},
                                {"client_id", refresh.clientId}});
    if (!refresh.clientSecretAfter.empty()) {
        fields.set("client_secret", clientSecretOf(job["program"].str(), refresh.clientSecretAfter));
    }

    confine::WorkerAccess access = dialing::neededAccess();
    access.files.read.emplace_back("/etc/ssl/openssl.cnf");
    access.files.write = {path.parent_path()};
    if (!lock.made().empty()) {
        access.files.write.push_back(lock.made().parent_path());
    }
    confine::confineWorker(access);
    // The end of the user's session must not come between spending a token and storing the next.
    for (const int signal : {SIGTERM, SIGHUP, SIGINT}) {
        std::signal(signal, SIG_IGN);
    }
    const Json reply = requestTokens(refresh, fields, job["route"]);
    // Meanwhile the user may have logged out or in, or changed other members.
    LoginFile latest = settledLogin(login, path);
    if (latest.refreshToken() != file.refreshToken()) {
        return false;
    }
    latest.store(reply);
    return true;
}

} // namespace

Json loginJob(const Json& job) {
    const agents::Login login = agents::Login::fromJson(job["login"]);
    // Dotfiles are often links, and a link must stay one.
    const fs::path path = fs::weakly_canonical(job["path"].str());
    const LoginFile first(login, path);
    Json reply = Json::object();
    const std::string digest = sha256Hex(first.refreshToken());
    if (job["rejection"]["digest"].str() == digest) {
        // A refresh token that its server has rejected is not sent again.
        reply.set("rejection", job["rejection"]).set("problem", job["rejection"]["problem"]);
    } else if (!login.refresh.url.empty() && isDue(first, job)) {
        try {
            reply.set("refreshed", renew(login, path, job));
        } catch (const Rejection& error) {
            reply.set("problem", error.what());
            reply.set("rejection", Json::object({{"digest", digest}, {"problem", error.what()}}));
        } catch (const std::exception& error) {
            reply.set("problem", error.what());
        }
    }
    const LoginFile file = reply.members().empty() ? first : LoginFile(login, path);
    if (file.token() != first.token() && reply.has("problem")) {
        reply.set("problem", ""); // The user's own agent spent the token, and left its successor.
    }
    return reply.set("token", file.token())
        .set("secrets", Json::strings({first.token(), first.refreshToken(), first.idToken(), file.token(),
                                       file.refreshToken(), file.idToken()}))
        .set("members", Json::strings(file.members()))
        .set("expires_ms", file.expiresMs())
        .set("stand_in", file.standIn())
        .set("id_token", file.standInIdToken());
}

} // namespace nodgate::broker
