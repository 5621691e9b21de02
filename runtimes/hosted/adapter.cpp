#include "runtimes/hosted/adapter.h"

#include "core/base/fd.h"
#include "core/base/text.h"
#include "runtimes/hosted/furnish.h"
#include "runtimes/hosted/network.h"
#include "runtimes/hosted/relay.h"

#include <unistd.h>

#include <thread>

namespace nodgate::hosted {
namespace {

constexpr std::int64_t usualLifeSeconds = 15 * 60;
/// For a server that cannot renew a sandbox.
constexpr std::int64_t fixedLifeSeconds = 8 * 60 * 60;

void pauseBefore(int attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds(attempt == 0 ? 0 : 125 << attempt));
}

provider::Assurance judgeSize(const Facts& facts, const provider::Order& order) {
    if (facts.cpus <= 0 || facts.memoryBytes <= 0) {
        return {false, "The service does not say how large the machine is."};
    }
    const std::string size = "The service limits the machine to " + Json(facts.cpus).dump() + " CPUs and " +
                             std::to_string(static_cast<std::int64_t>(facts.memoryBytes) >> 20) + " MiB";
    const bool within =
        (order.cpus == 0 || facts.cpus <= order.cpus) &&
        (order.memoryBytes == 0 || facts.memoryBytes <= static_cast<double>(order.memoryBytes));
    return {within, size + (within ? "." : ", which is more than the policy allows.")};
}

bool travelsInTheClear(const Address& api) {
    return !api.secure && api.host != "localhost" && api.host != "127.0.0.1" && api.host != "[::1]";
}

} // namespace

provider::Machine Adapter::create(const provider::Lease& lease, const provider::Order& order) {
    provider::Order timed = order;
    timed.ttlSeconds = order.ttlSeconds > 0 ? order.ttlSeconds : usualLifeSeconds;
    for (bool renewable = true;; renewable = false) {
        const std::string id = obtain(lease, timed);
        try {
            if (renewable && !m_service->renew(id, timed.ttlSeconds)) {
                remove(id);
                timed.ttlSeconds = std::max(timed.ttlSeconds, fixedLifeSeconds);
                continue;
            }
            provider::Machine machine = equip(id, timed);
            if (!renewable) {
                machine.warnings.push_back("This server cannot renew a sandbox. It ends this one after " +
                                           std::to_string(timed.ttlSeconds / 3600) +
                                           " hours, whether the run has ended or not.");
            }
            return machine;
        } catch (const std::exception& exception) {
            throw abandon(lease, id, asError(exception), timed.ttlSeconds);
        }
    }
}

std::string Adapter::obtain(const provider::Lease& lease, const provider::Order& order) {
    Reply reply;
    try {
        reply = m_service->request(lease, order);
    } catch (const NoReply& error) {
        if (!error.sent()) {
            throw;
        }
        throw abandon(lease, "", error, order.ttlSeconds);
    }
    if (std::string id = m_service->idIn(reply.body); reply.ok() && isIdentifier(id)) {
        return id;
    }
    const Account& account = m_service->account();
    // A good reply may hold the sandbox's token, so it is not shown.
    const Error error = account.failure("make a sandbox", reply.ok() ? Reply{reply.status} : reply);
    // A gateway's timeout, too, may hide a sandbox that was made.
    throw reply.ok() || reply.status >= 500 || reply.status == 408
        ? abandon(lease, "", error, order.ttlSeconds)
        : Error(error);
}

provider::Machine Adapter::equip(const std::string& id, const provider::Order& order) {
    const Facts facts = m_service->open(id);
    furnish(*m_service, order.folders);
    provider::Machine machine{.handle = id,
                              .folder = ownFolder,
                              .isolation = provider::Machine::Isolation::Dedicated,
                              .network = probeNetwork(*m_service),
                              .resources = judgeSize(facts, order),
                              .warnings = facts.warnings};
    if (travelsInTheClear(Address::parse(m_service->account().api(), ""))) {
        machine.warnings.push_back(m_service->account().names().addressVariable +
                                   " is not https://, so the key travels in the clear.");
    }
    return machine;
}

Error Adapter::abandon(const provider::Lease& lease, const std::string& id, const Error& cause,
                       std::int64_t seconds) {
    std::string note;
    try {
        std::vector<std::string> ids(id.empty() ? 0 : 1, id);
        // The service may still be making it.
        for (int attempt = 0; ids.empty() && attempt < 5; ++attempt) {
            pauseBefore(attempt);
            ids = m_service->find(lease.run);
        }
        for (const std::string& found : ids) {
            remove(found);
        }
    } catch (const std::exception&) {
        note = " A sandbox labelled " + (runLabel + ("=" + lease.run)) + " may be left, for " +
               std::to_string((seconds + 59) / 60) + " minutes at most.";
    }
    return {cause.kind(), cause.what(), std::string(trimmed(cause.remedy() + note))};
}

void Adapter::remove(const std::string& id) {
    // Daytona refuses while a sandbox changes state, and Agent-Sandbox says 400 for one that is gone.
    for (int attempt = 0;; ++attempt) {
        pauseBefore(attempt);
        const Reply reply = m_service->remove(id);
        if (reply.ok() || reply.status == 404) {
            return;
        }
        const bool hopeless = reply.status == 401 || reply.status == 403;
        if (!hopeless && reply.status < 500 && !m_service->exists(id)) {
            return;
        }
        if (hopeless || attempt == 5) {
            throw m_service->account().failure("remove the sandbox", reply);
        }
    }
}

std::string Adapter::idOf(const provider::Lease& lease) {
    if (isIdentifier(lease.handle)) {
        return lease.handle;
    }
    const std::vector<std::string> ids = m_service->find(lease.run);
    if (ids.empty() || !isIdentifier(ids.front())) {
        throw Gone(m_service->account());
    }
    return ids.front();
}

int Adapter::exec(const provider::Lease& lease, const std::vector<std::string>& command, bool pty) {
    try {
        m_service->open(idOf(lease));
    } catch (const Gone& error) {
        writeAll(STDERR_FILENO, error.what() + ("\n" + error.remedy()) + "\n");
        return provider::machineGoneStatus;
    }
    return relay(*m_service, command, pty);
}

std::string Adapter::snapshot(const provider::Lease& lease) {
    return m_service->snapshot(idOf(lease), lease.run);
}

void Adapter::renew(const provider::Lease& lease, std::int64_t seconds) {
    if (!m_service->renew(idOf(lease), seconds)) {
        throw refused("this server cannot renew a sandbox", "End the run before the sandbox's time is up.");
    }
}

void Adapter::destroy(const provider::Lease& lease) {
    for (const std::string& id :
         isIdentifier(lease.handle) ? std::vector{lease.handle} : m_service->find(lease.run)) {
        remove(id);
    }
}

std::vector<provider::Check> Adapter::check(const std::optional<provider::Target>& target) {
    const Account& account = m_service->account();
    const Account::Names& names = account.names();
    provider::Check check{.name = toLower(names.service), .title = names.service + " sandboxes", .ok = true};
    try {
        account.key();
        const std::string place = Address::parse(account.api(), "").authority();
        check.detail = names.keyVariable + " is set, for " + place + ".";
        if (target) {
            m_service->find("check");
            check.detail = place + " accepts the key.";
        }
    } catch (const Error& error) {
        check.ok = false;
        check.detail = error.what() + std::string(".");
        check.remedy = error.remedy();
    }
    check.detail += " " + m_service->trial();
    return {check};
}

} // namespace nodgate::hosted
