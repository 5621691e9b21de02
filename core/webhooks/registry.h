#pragma once

#include "core/base/files.h"
#include "core/base/json.h"

namespace nodgate::webhooks {

/// The file that holds every webhook, each as `{id, url, events, secret, trust}`. It is for its owner alone.
class Registry {
public:
    static constexpr std::size_t mostWebhooks = 16;

    explicit Registry(fs::path file) : m_file(std::move(file)) {}

    /// Throws where the file is damaged, which is then never replaced.
    Json::Array all() const;
    /// Throws where there is none.
    Json find(const std::string& id) const;
    /// With no `events`, it tells of waiting approvals. `trust` is PEM text. Throws a bad-input Error.
    Json add(const std::string& url, const std::vector<std::string>& events, const std::string& trust) const;
    void remove(const std::string& id) const;

private:
    void save(Json::Array webhooks) const;

    fs::path m_file;
};

} // namespace nodgate::webhooks
