#include "core/hooks/approved_calls.h"

#include "core/base/digest.h"
#include "core/base/sorted_json.h"

#include <algorithm>

namespace nodgate::hooks {
namespace {

std::string callDigest(const Json& call) {
    return sha256Hex(withSortedKeys(call).dump());
}

} // namespace

void ApprovedCalls::add(const Json& call, Time now) {
    m_calls.emplace_back(callDigest(call), now + lifetime);
    if (m_calls.size() > mostCalls) {
        m_calls.pop_front();
    }
}

bool ApprovedCalls::take(const Json& call, Time now) {
    std::erase_if(m_calls, [now](const auto& each) { return each.second < now; });
    const auto found = std::ranges::find(m_calls, callDigest(call), &std::pair<std::string, Time>::first);
    if (found == m_calls.end()) {
        return false;
    }
    m_calls.erase(found);
    return true;
}

} // namespace nodgate::hooks
