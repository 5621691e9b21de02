#pragma once

#include "core/base/json.h"
#include "runtimes/kube/command.h"
#include "runtimes/kube/place.h"

namespace nodgate::kube {

struct Kind {
    std::string_view api; ///< The path of its group and version.
    std::string_view plural;
    std::string_view fullName; ///< As kubectl takes it.
};

constexpr Kind pods{"/api/v1", "pods", "pods"};
constexpr Kind events{"/api/v1", "events", "events"};
constexpr Kind jobs{"/apis/batch/v1", "jobs", "jobs.v1.batch"};
constexpr Kind policies{"/apis/networking.k8s.io/v1", "networkpolicies",
                        "networkpolicies.v1.networking.k8s.io"};

/// One namespace, through the user's own kubectl. Each failure is an Error with cause and remedy.
class Kubectl {
public:
    explicit Kubectl(Place place) : m_place(std::move(place)), m_program(program()) {}

    /// The kubectl on PATH. Throws where there is none.
    static fs::path program();

    const Place& place() const { return m_place; }

    /// Each takes a path of the API. A read gives null where nothing is there.
    Json read(const std::string& path) const;
    Json post(const std::string& path, const Json& body) const;

    Json get(const Kind& kind, const std::string& name) const { return read(pathOf(kind) + "/" + name); }
    Json list(const Kind& kind, const std::string& query = {}) const {
        return read(pathOf(kind) + query)["items"];
    }
    /// Returns the object as the cluster admitted it.
    Json create(const Kind& kind, const Json& object) const { return post(pathOf(kind), object); }
    void patch(const Kind& kind, const std::string& name, const Json& changes) const;
    /// Does not wait. False where there was no such object.
    bool remove(const Kind& kind, const std::string& name) const;

    /// Returns the command's own status, and throws for a failure of kubectl.
    int exec(const std::string& pod, const std::vector<std::string>& command, bool pty,
             Streams streams) const;
    /// The output of `sh -c SCRIPT sh WORDS...` in the pod. Throws unless it exits with 0.
    std::string script(const std::string& pod, std::vector<std::string> scriptAndWords,
                       std::string_view input = {}, int seconds = 120) const;

private:
    std::string pathOf(const Kind& kind) const;
    std::vector<std::string> line(const std::vector<std::string>& words) const;
    Json request(std::vector<std::string> words, bool mayBeAbsent, const Json& body = {}) const;

    Place m_place;
    fs::path m_program;
};

} // namespace nodgate::kube
