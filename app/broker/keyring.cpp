#include "app/broker/keyring.h"

#include "core/base/error.h"

#include <libsecret/secret.h>

#include <algorithm>
#include <map>
#include <thread>

namespace nodgate::broker {
namespace {

/// GNOME Keyring finds no locked item by its schema's name, so an attribute says whose it is.
const SecretSchema schema{
    "nodgate.Secret.v1",
    SECRET_SCHEMA_DONT_MATCH_NAME,
    {{"application", SECRET_SCHEMA_ATTRIBUTE_STRING}, {"name", SECRET_SCHEMA_ATTRIBUTE_STRING}}};

Error lockedKeyring() {
    return refused("the keyring is locked", "Unlock it, as in Passwords and Keys or KWallet, and try again.");
}

/// The process ends after one job, and frees what libsecret gave it.
class Keyring {
public:
    explicit Keyring(std::chrono::seconds patience) {
        std::thread([cancel = m_cancel, patience] {
            std::this_thread::sleep_for(patience);
            g_cancellable_cancel(cancel);
        }).detach();
        m_service = secret_service_get_sync(SECRET_SERVICE_OPEN_SESSION, m_cancel, &m_error);
        check();
    }

    /// nodgate's items by name. A locked item may hide its attributes, so one is asked for by its name.
    std::multimap<std::string, SecretItem*> find(const std::string& name, int flags = 0) {
        GList* found = secret_service_search_sync(m_service, &schema, attributes(name),
                                                  static_cast<SecretSearchFlags>(SECRET_SEARCH_ALL | flags),
                                                  m_cancel, &m_error);
        check();
        std::multimap<std::string, SecretItem*> items;
        for (; found != nullptr; found = found->next) {
            auto* item = static_cast<SecretItem*>(found->data);
            const void* own = g_hash_table_lookup(secret_item_get_attributes(item), "name");
            items.emplace(own != nullptr ? static_cast<const char*>(own) : name, item);
        }
        return items;
    }

    void store(const std::string& name, const std::string& value) {
        SecretCollection* usual = secret_collection_for_alias_sync(
            m_service, SECRET_COLLECTION_DEFAULT, SECRET_COLLECTION_NONE, m_cancel, &m_error);
        check();
        if (usual != nullptr && secret_collection_get_locked(usual) != 0 &&
            secret_service_unlock_sync(m_service, g_list_append(nullptr, usual), m_cancel, nullptr, nullptr) <
                1) {
            throw lockedKeyring();
        }
        secret_service_store_sync(m_service, &schema, attributes(name), SECRET_COLLECTION_DEFAULT,
                                  ("nodgate: " + name).c_str(),
                                  secret_value_new(value.c_str(), -1, "text/plain"), m_cancel, &m_error);
        check();
    }

    void remove(const std::string& name) {
        const auto items = find(name, SECRET_SEARCH_UNLOCK);
        if (items.empty()) {
            throw refused("the keyring has no secret " + name,
                          "`nodgate secret ls` lists those that it has.");
        }
        for (const auto& entry : items) {
            secret_item_delete_sync(entry.second, m_cancel, &m_error);
            if (m_error != nullptr && secret_item_get_locked(entry.second) != 0) {
                throw lockedKeyring();
            }
            check();
        }
    }

private:
    static GHashTable* attributes(const std::string& name) {
        return name.empty() ? secret_attributes_build(&schema, "application", "nodgate", nullptr)
                            : secret_attributes_build(&schema, "application", "nodgate", "name", name.c_str(),
                                                      nullptr);
    }

    void check() const {
        if (m_error != nullptr) {
            const bool late = g_cancellable_is_cancelled(m_cancel) != 0;
            throw refused(std::string("the keyring cannot be used: ") +
                              (late ? "it did not answer in time" : m_error->message),
                          "Start a Secret Service such as GNOME Keyring or KWallet, or export the variable.");
        }
    }

    GCancellable* m_cancel = g_cancellable_new();
    GError* m_error = nullptr;
    SecretService* m_service = nullptr;
};

Json valuesOf(Keyring& keyring, const std::vector<std::string>& names) {
    Json values = Json::object();
    Json locked = Json::array();
    for (const std::string& name : names) {
        for (const auto& entry : keyring.find(name, SECRET_SEARCH_LOAD_SECRETS)) {
            SecretValue* value = secret_item_get_secret(entry.second);
            if (value == nullptr) {
                locked.push(name);
            } else if (const char* text = secret_value_get_text(value)) {
                values.set(name, text);
            }
        }
    }
    return Json::object({{"values", values}, {"locked", locked}});
}

Json listOf(Keyring& keyring) {
    Json secrets = Json::array();
    for (const auto& [name, item] : keyring.find({})) {
        if (name.empty()) {
            throw lockedKeyring();
        }
        secrets.push(Json::object({{"name", name}, {"locked", secret_item_get_locked(item) != 0}}));
    }
    return Json::object({{"secrets", secrets}});
}

} // namespace

Json keyringJob(const Json& job) {
    const std::string& type = job["type"].str();
    const bool reads = type == "get" || type == "list";
    Keyring keyring(std::chrono::seconds(reads ? 15 : 120));
    if (reads) {
        return type == "get" ? valuesOf(keyring, job["names"].toStrings()) : listOf(keyring);
    }
    type == "set" ? keyring.store(job["name"].str(), job["value"].str()) : keyring.remove(job["name"].str());
    return Json::object();
}

} // namespace nodgate::broker
